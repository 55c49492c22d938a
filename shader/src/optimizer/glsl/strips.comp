// Both axes of a separable filter on a CPU, where shared memory is read one lane at a time. A thread walks down a strip
// of columns. It filters each row across, and adds the result to the sums of all the rows that it reaches.
//
// The EACH_ macros repeat their argument with constant indices, as in `tiled.comp`.
#version 450

#include "picture.glsl"

layout(local_size_x = THREADS) in;

// From the centre outward.
uniform float across[RADIUS_X + 1];
uniform float down[RADIUS_Y + 1];

void main() {
    ivec2 corner = ivec2(gl_GlobalInvocationID.xy) * ivec2(RUN_X, HEIGHT);
    vec4 window[RUN_X + 2 * RADIUS_X];
    // For each row that is under way, the oldest first.
    vec4 sums[(2 * RADIUS_Y + 1) * RUN_X];
    vec4 sum;

#define SUM(row, i) sums[(row) * RUN_X + i]
#define CLEAR(tap, i) SUM(tap + 1, i) = vec4(0.0);
#define START(i) EACH_TAP_Y(CLEAR, i)
#define READ(i) window[i] = load(origin, ivec2(i - RADIUS_X, 0));
#define TAP_X(tap, i) sum += across[abs(tap + 1 - RADIUS_X)] * window[i + tap + 1];
#define TAP_Y(tap, i) SUM(tap, i) = SUM(tap + 1, i) + down[abs(tap - RADIUS_Y)] * sum;
#define FILTER(i)                       \
    sum = across[RADIUS_X] * window[i]; \
    EACH_TAP_X(TAP_X, i)                \
    EACH_TAP_Y(TAP_Y, i)                \
    SUM(2 * RADIUS_Y, i) = down[RADIUS_Y] * sum;
#define AT(i) origin + ivec2(i, -RADIUS_Y)
#define WRITE(i) store(AT(i), finish(AT(i), SUM(0, i)));

    EACH_OUTPUT_X(START)
    for (int row = -RADIUS_Y; row < min(HEIGHT, size.y - corner.y) + RADIUS_Y; row++) {
        ivec2 origin = corner + ivec2(0, row);
        EACH_INPUT_X(READ)
        EACH_OUTPUT_X(FILTER)
        if (row >= RADIUS_Y) {
            EACH_OUTPUT_X(WRITE)
        }
    }
}
