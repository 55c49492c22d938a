// One axis of a filter of any radius. A thread sums a run of eight pixels, from eight texels at a time.
#version 450

#include "picture.glsl"

layout(local_size_x = THREADS_X, local_size_y = THREADS_Y) in;

const int RUN = 8;
#define STEPS(radius) ((2 * radius + 2 * RUN - 1) / RUN)

// The whole kernel from one end to the other, with RUN - 1 zeros before it and zeros after it.
uniform vec4 weights[2 * STEPS(MAX_RADIUS) + 2];
// RADIUS is this, or a constant.
uniform int radius;
uniform float factor;

void main() {
    ivec2 start = ivec2(gl_GlobalInvocationID.xy) * (1 + (RUN - 1) * DIRECTION);
    if (any(greaterThanEqual(start, size))) {
        return;
    }
    vec4 sums[RUN];
    for (int pixel = 0; pixel < RUN; pixel++) {
        sums[pixel] = vec4(0.0);
    }
    for (int part = 0; part < STEPS(RADIUS); part++) {
        ivec2 origin = start + (part * RUN - RADIUS) * DIRECTION;
        mat4 near = mat4(weights[2 * part], weights[2 * part + 1], weights[2 * part + 2], weights[2 * part + 3]);

#define TAP(pixel, i) sums[pixel] += near[(i - pixel + RUN - 1) / 4][(i - pixel + RUN - 1) % 4] * color;
#define SPREAD(i) { vec4 color = load(origin, i * DIRECTION); EACH_OUTPUT(TAP, i) }

        EACH_INPUT(SPREAD)
    }
    for (int pixel = 0; pixel < RUN; pixel++) {
        ivec2 at = start + pixel * DIRECTION;
        store(at, finish(at, factor * sums[pixel]));
    }
}
