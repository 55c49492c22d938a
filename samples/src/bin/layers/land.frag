#version 330

#include "world.glsl"

uniform vec3 eye;
in vec2 map;
in vec3 position;
out vec4 color;

void main() {
    float footprint = FOOTPRINT(map);
    vec3 land = land_at(map, 2.0 * footprint), up = up_at(position);
    vec3 normal = normalize(up - 1.6 * vec3(land.x, 0.0, land.y));
    float steep = length(land.xy);

    vec3 albedo = mix(vec3(0.5, 0.27, 0.11), vec3(0.07, 0.13, 0.035), smoothstep(15.0, 400.0, length(map) * exp(9.0 * land.x)));
    albedo = mix(albedo, vec3(0.24, 0.19, 0.14), smoothstep(700.0, 1900.0, land.z + 1500.0 * steep));
    albedo = mix(albedo, vec3(0.8), smoothstep(0.0, 300.0, land.z - 500.0 * steep - 1000.0 - min(0.01 * length(map), 2600.0)));
    // Where the mesh is too coarse to show a bay, paint it.
    albedo = mix(albedo, vec3(0.01, 0.05, 0.11), step(land.z, SEA_LEVEL));
    color = vec4(albedo * daylight(land.z < SEA_LEVEL ? up : normal, up), 1.0);
}
