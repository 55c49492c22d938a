#version 330
// A shell around the planet, at HEIGHT. A vertex's number gives its ring and its sector.

#include "world.glsl"

uniform mat4 view_projection;
out vec2 map;
out vec3 position;

void main() {
    const float STEP = 6.28318531 / float(SECTORS);
    int ring = gl_VertexID / SECTORS;
    float radius = ring <= FIRST_RING ? 0.0 : FIRST_RADIUS * exp(float(ring) * STEP);
    float turn = float(gl_VertexID % SECTORS) * STEP;
    vec2 outward = vec2(cos(turn), sin(turn));
    map = outward * radius;

    // A GPU's sine is too coarse for tiny angles.
    float half_angle = 0.5 * radius / PLANET_RADIUS;
    float sine = half_angle < 0.02 ? half_angle * (1.0 - half_angle * half_angle / 6.0) : sin(half_angle);
    vec2 bend = 2.0 * sine * vec2(sqrt(1.0 - sine * sine), -sine);
    float height = HEIGHT;
    position = vec3(outward.x * bend.x, bend.y, outward.y * bend.x) * (PLANET_RADIUS + height) + vec3(0.0, height, 0.0);
    gl_Position = view_projection * vec4(position, 1.0);
}
