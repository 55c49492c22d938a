#version 330
// Blended, so each fragment must be drawn in just one slice.

#include "world.glsl"

uniform vec3 eye;
in vec2 map;
in vec3 position;
out vec4 color;

void main() {
    float footprint = FOOTPRINT(map), cover = 0.0;
    for (int octave = 20; octave > 8; octave--) {
        float size = exp2(float(octave));
        cover += smoothstep(1.0, 4.0, size / footprint) * pow(min(size / 16384.0, 1.0), 0.7) * octave_at(map, octave, 77).z;
    }
    vec3 up = up_at(position);
    color = vec4(0.85 * daylight(up, up) + 0.1 * daylight(TO_SUN, up), 0.85 * smoothstep(0.5, 2.0, cover));
}
