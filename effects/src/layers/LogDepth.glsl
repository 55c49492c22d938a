/*
///{{Slot = The logarithm of the distance, from 0 at the near plane to 1 at the far one
Output { float : DEPTH; }
///}}
///{{ParamTable
float near : NEAR_CLIP_DISTANCE;
float far : FAR_CLIP_DISTANCE;
///}}
*/
///{{Declaration
float logarithmic_depth();
uniform float near;
uniform float far;
///}}
///{{SourceCode
float logarithmic_depth() {
    return -log2(gl_FragCoord.w * near) / log2(far / near);
}
///}}
