#version 450
#include "shading.glsl"

in vec3 world;
in vec3 world_normal;
flat in vec3 base_color;
flat in vec3 surface_kind;

out vec4 color;

void main() {
    Surface surface = surface_from(world, vec4(0.0), vec4(world_normal, surface_kind.x));
    float slant = 1.0 - clamp(dot(surface.normal, surface.to_eye), 0.0, 1.0);
    // A thin film favours other wavelengths as the path through it lengthens.
    vec3 film = base_color * (1.0 + 0.6 * cos(vec3(9.0, 11.0, 13.5) * slant + 2.0 * surface.normal.y));
    float cover = mix(0.12, 0.85, slant * slant);
    vec3 mirrored = surroundings(reflect(-surface.to_eye, surface.normal), 0.3) * film * 2.2;
    vec3 glints = frame.sun_color * response(surface, frame.sun_direction) + lamp_light(surface);
    color = vec4(mirrored * cover + glints, cover);
}
