/*
///{{Slot = Adds a level
Input  { vec4 color : COLOR0; }
Output { vec4 : COLOR0; }
///}}
*/
///{{Declaration
uniform float amount = 0.2;
vec4 run(vec4 color);
///}}
///{{SourceCode
vec3 helper(vec3 rgb) {
    return rgb + amount;
}

vec4 run(vec4 color) {
    return vec4(helper(color.rgb), color.a);
}
///}}
