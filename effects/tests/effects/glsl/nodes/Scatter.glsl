/*
///{{Slot = Gives each vertex a texel of its own: a column by its index, and a row by its instance
Output { vec4 : CLIPPOSITION; }
///}}
*/
///{{Declaration
uniform vec2 size;
vec4 scatter();
///}}
///{{SourceCode
vec4 scatter() {
    return vec4((vec2(gl_VertexID, gl_InstanceID) + 0.5) / size * 2.0 - 1.0, 0.5, 1.0);
}
///}}
