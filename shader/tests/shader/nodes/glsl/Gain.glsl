/*
///{{Slot = Multiplies
Input  { vec4 color : COLOR0; }
Output { vec4 : COLOR0; }
///}}
*/
///{{Declaration
uniform float amount = 2.0;
vec4 run(vec4 color);
///}}
///{{SourceCode
float helper() {
    return amount;
}

vec4 run(vec4 color) {
    return color * helper();
}
///}}
