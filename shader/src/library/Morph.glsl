/*
///{{Slot = Adds the weighted offsets of two morph targets
Input  { vec4 position : POSITION; vec3 normal : NORMAL; }
Output { vec4 position : POSITION; vec3 normal : NORMAL; }
///}}
*/
///{{Declaration
uniform vec2 weights = vec2(0.0);

in vec3 morph_position0;
in vec3 morph_normal0;
in vec3 morph_position1;
in vec3 morph_normal1;

void morph(inout vec4 position, inout vec3 normal);
///}}
///{{SourceCode
void morph(inout vec4 position, inout vec3 normal) {
    position.xyz += weights.x * morph_position0 + weights.y * morph_position1;
    normal += weights.x * morph_normal0 + weights.y * morph_normal1;
}
///}}
