/*
///{{Slot = Bends the normal by a map in tangent space
Input  { vec3 normal : NORMAL; vec4 tangent : TANGENT; vec2 uv : TEXCOORD0; }
Output { vec3 : NORMAL; }
///}}
///{{ParamTable
texture map : <color="#8080ff"/>;
///}}
*/
///{{Declaration
uniform sampler2D map;
uniform float strength = 1.0;

vec3 bend(vec3 normal, vec4 tangent, vec2 uv);
///}}
///{{SourceCode
vec3 bend(vec3 normal, vec4 tangent, vec2 uv) {
    vec3 along = normalize(tangent.xyz - normal * dot(normal, tangent.xyz));
    // Mirrored texture coordinates have a tangent with w = -1.
    vec3 across = cross(normal, along) * tangent.w;
    vec3 bent = texture(map, uv).xyz * 2.0 - 1.0;
    return normalize((along * bent.x + across * bent.y) * strength + normal * bent.z);
}
///}}
