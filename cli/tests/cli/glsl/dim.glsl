/*
///{{Slot = Dims
Input { vec4 bright : COLOR0; }
Output { vec4 : COLOR0; }
///}}
*/
///{{Declaration
vec4 dim(vec4 bright);
///}}
///{{SourceCode
vec4 dim(vec4 bright) {
    return 0.5 * bright;
}
///}}
