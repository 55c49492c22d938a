#version 450
#include "constants.glsl"

in vec3 world;
in vec3 world_normal;
flat in vec3 base_color;

out vec4 color;

void main() {
    float facing = max(dot(normalize(world_normal), normalize(frame.eye - world)), 0.0);
    color = vec4(base_color * mix(0.1, 1.0, facing * facing), 1.0);
}
