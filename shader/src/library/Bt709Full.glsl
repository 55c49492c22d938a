/*
///{{Slot = BT.709 full range to RGB
Input  { vec3 yuv : YUVCOLOR; }
Output { vec3 : COLOR0; }
///}}
*/
///{{Declaration
#include "framewright/yuv.glsl"

vec3 decode(vec3 yuv);
///}}
///{{SourceCode
vec3 decode(vec3 yuv) {
    return yuv_to_rgb(yuv, BT709, FULL);
}
///}}
