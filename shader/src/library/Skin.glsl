/*
///{{Slot = Blends the transforms of four bones
Input  { vec4 position : POSITION; vec3 normal : NORMAL; vec4 tangent : TANGENT; }
Output { vec4 position : POSITION; vec3 normal : NORMAL; vec4 tangent : TANGENT; }
///}}
*/
///{{Declaration
#ifndef MOST_BONES
#define MOST_BONES 64
#endif

uniform mat4 bones[MOST_BONES];

in uvec4 bone_indices;
in vec4 bone_weights;

void skin(inout vec4 position, inout vec3 normal, inout vec4 tangent);
///}}
///{{SourceCode
void skin(inout vec4 position, inout vec3 normal, inout vec4 tangent) {
    uvec4 bone = min(bone_indices, uvec4(MOST_BONES - 1));
    mat4 blend = bones[bone.x] * bone_weights.x + bones[bone.y] * bone_weights.y
        + bones[bone.z] * bone_weights.z + bones[bone.w] * bone_weights.w;
    // Weights in 8 bits do not quite sum to 1, which must not reach w.
    position.xyz = (blend * position).xyz;
    normal = mat3(blend) * normal;
    tangent.xyz = mat3(blend) * tangent.xyz;
}
///}}
