#version 330

#include "world.glsl"

uniform vec3 eye;
in vec2 map;
in vec3 position;
out vec4 color;

void main() {
    // From high up the mesh is too coarse for a coast, so the land's own height cuts one.
    float footprint = FOOTPRINT(map);
    vec3 up = up_at(position), to_eye = normalize(eye - position);
    float shore = smoothstep(0.0, 60.0, land_at(map, 2.0 * footprint).z - SEA_LEVEL);
    float glint = pow(max(dot(up, normalize(to_eye + TO_SUN)), 0.0), 120.0);
    vec3 water = vec3(0.01, 0.05, 0.11) + 0.15 * glint;
    color = vec4(mix(water, vec3(0.07, 0.13, 0.035), shore) * daylight(up, up), 1.0);
}
