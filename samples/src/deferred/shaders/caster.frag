#version 450
#include "constants.glsl"
#include "film.glsl"

uniform bool is_heat;
uniform float warmth;

in vec3 world;
in vec3 world_normal;
flat in vec3 base_color;

out vec4 color;

void main() {
    float facing = clamp(dot(normalize(world_normal), normalize(frame.eye - world)), 0.0, 1.0);
    vec3 paint = encode_srgb(min(base_color + 0.04, 2.0) * (0.25 + 0.75 * facing));
    color = vec4(is_heat ? vec3(warmth * facing) : paint, 1.0);
}
