/*
///{{Slot = RGB to BT.601 limited range
Input  { vec3 rgb : COLOR0; }
Output { vec3 : YUVCOLOR; }
///}}
*/
///{{Declaration
#include "framewright/yuv.glsl"

vec3 encode(vec3 rgb);
///}}
///{{SourceCode
vec3 encode(vec3 rgb) {
    return rgb_to_yuv(rgb, BT601, LIMITED);
}
///}}
