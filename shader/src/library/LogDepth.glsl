/*
///{{Slot = The vertex half of logarithmic depth; LogDepthWrite is the other
Input  { vec4 clip : CLIPPOSITION; }
Output { vec4 : CLIPPOSITION; }
///}}
///{{ParamTable
float near : NEAR_CLIP_DISTANCE;
///}}
*/
///{{Declaration
uniform float near = 1.0;

// The distance along the view axis, in near planes.
out float log_depth_ratio;

vec4 prepare(vec4 clip);
///}}
///{{SourceCode
vec4 prepare(vec4 clip) {
    log_depth_ratio = clip.w / near;
    // Clipping interpolates z linearly, so a logarithm here would cut long triangles in the wrong place.
    // This clips at the near plane, and rounding cannot make it clip early at the far one.
    return vec4(clip.xy, clip.w - near, clip.w);
}
///}}
