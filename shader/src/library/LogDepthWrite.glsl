/*
///{{Slot = Writes depth from 0 at the near plane to 1 at the far one, logarithmically; it needs LogDepth
Input { vec4 color : COLOR0; }
///}}
///{{ParamTable
float near : NEAR_CLIP_DISTANCE;
float far : FAR_CLIP_DISTANCE;
///}}
*/
///{{Declaration
uniform float near = 1.0;
uniform float far = 1000.0;

in float log_depth_ratio;

void write_depth(vec4 color);
///}}
///{{SourceCode
void write_depth(vec4 color) {
    gl_FragDepth = log2(max(log_depth_ratio, 1.0)) / log2(far / near);
}
///}}
