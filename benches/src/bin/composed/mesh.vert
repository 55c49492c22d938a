#version 330
// SimpleTrans<Morph, Skin>, written by hand.
uniform mat4 world = mat4(1.0);
uniform mat4 view_projection = mat4(1.0);
uniform vec2 weights;
uniform mat4 bones[64];

in vec3 position, normal, morph_position0, morph_normal0, morph_position1, morph_normal1;
in vec4 tangent, bone_weights;
in uvec4 bone_indices;
in vec2 uv;

out vec3 world_position, world_normal;
out vec4 world_tangent;
out vec2 surface_uv;

void main() {
    uvec4 bone = min(bone_indices, uvec4(63));
    mat4 blend = bones[bone.x] * bone_weights.x + bones[bone.y] * bone_weights.y
        + bones[bone.z] * bone_weights.z + bones[bone.w] * bone_weights.w;
    vec3 morphed = position + weights.x * morph_position0 + weights.y * morph_position1;
    vec3 bent = mat3(blend) * (normal + weights.x * morph_normal0 + weights.y * morph_normal1);
    vec4 placed = world * vec4((blend * vec4(morphed, 1.0)).xyz, 1.0);

    mat3 turn = mat3(world);
    mat3 cofactors = mat3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
    float handedness = dot(turn[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    world_position = placed.xyz;
    world_normal = cofactors * bent * handedness;
    world_tangent = vec4(turn * (mat3(blend) * tangent.xyz), tangent.w * handedness);
    surface_uv = uv;
    gl_Position = view_projection * placed;
}
