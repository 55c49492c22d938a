#version 330

#include "world.glsl"

uniform vec3 eye;
uniform vec3 paint;
in vec3 surface_position;
in vec3 surface_normal;
out vec4 color;

void main() {
    vec3 normal = normalize(surface_normal), up = up_at(surface_position);
    vec3 mirrored = reflect(normalize(surface_position - eye), normal);
    vec3 surroundings = mix(vec3(0.22, 0.16, 0.09), vec3(0.45, 0.6, 0.85), smoothstep(-0.15, 0.15, dot(mirrored, up)));
    vec3 highlight = SUNLIGHT * pow(max(dot(mirrored, TO_SUN), 0.0), 40.0);
    color = vec4(paint * (0.35 * daylight(normal, up) + 0.5 * surroundings) + highlight, 1.0);
}
