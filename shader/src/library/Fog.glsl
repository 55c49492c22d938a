/*
///{{Slot = Fades to the fog's colour with the distance from the camera
Input  { vec4 lit : COLOR0; vec3 position : POSITION; }
Output { vec4 : COLOR0; }
///}}
///{{ParamTable
vec3 color : FOG_COLOUR;
vec4 shape : FOG_PARAMS;
vec3 eye : CAMERA_POSITION;
///}}
*/
///{{Declaration
uniform vec3 color = vec3(1.0);
// The density of exponential fog; then the start, the end, and one over the depth of linear fog. Zero is none.
uniform vec4 shape = vec4(0.0);
uniform vec3 eye = vec3(0.0);

vec4 fog(vec4 lit, vec3 position);
///}}
///{{SourceCode
vec4 fog(vec4 lit, vec3 position) {
    float away = distance(position, eye);
    float clear = exp(-shape.x * away) * (1.0 - clamp((away - shape.y) * shape.w, 0.0, 1.0));
    return vec4(mix(color, lit.rgb, clear), lit.a);
}
///}}
