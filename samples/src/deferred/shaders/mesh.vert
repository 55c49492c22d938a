#version 450
#include "constants.glsl"
#include "instance.glsl"

in vec3 normal;
in vec4 tangent;
in vec4 previous_row0;
in vec4 previous_row1;
in vec4 previous_row2;
in vec4 color;
in vec4 material;

out vec3 world;
out vec3 world_normal;
out vec4 world_tangent;
out vec4 previous_clip;
flat out vec3 base_color;
flat out vec3 surface_kind; // Roughness, how metallic, and the pattern

void main() {
    mat3 rows = mat3(row0.xyz, row1.xyz, row2.xyz);
    world = world_position();
    world_normal = normalize(inverse(rows) * normal);
    world_tangent = vec4(normalize(tangent.xyz * rows), tangent.w);
    vec3 previous = vec4(position, 1.0) * mat3x4(previous_row0, previous_row1, previous_row2);
    previous_clip = frame.previous_world_to_clip * vec4(previous, 1.0);
    base_color = color.rgb;
    surface_kind = material.xyz;
    gl_Position = frame.world_to_clip * vec4(world, 1.0);
}
