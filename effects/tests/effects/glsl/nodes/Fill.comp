#version 450
layout(local_size_x = 1) in;
layout(rgba8) uniform image2D canvas;
/*
///{{ParamTable
texture canvas : <width="3", height="2", color="#336699"/>;
///}}
*/

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec4 texel = imageLoad(canvas, at);
/*
///{{Socket = Change
Input  { vec4 texel : COLOR0; }
Output { vec4 texel : COLOR0; }
///}}
*/
    imageStore(canvas, at, texel);
}
