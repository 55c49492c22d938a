// Both axes of a separable filter, a tile to each work group. A thread filters a run of neighbouring pixels in
// registers, so it reads each texel once for the whole run.
//
// The EACH_ macros repeat their argument with constant indices. A loop that a driver chose not to unroll would put the
// window in memory.
#version 450

#include "picture.glsl"

layout(local_size_x = THREADS) in;

// From the centre outward.
uniform float across[RADIUS_X + 1];
uniform float down[RADIUS_Y + 1];

const int ROWS = HEIGHT + 2 * RADIUS_Y;
const int COLUMN_RUNS = WIDTH * (HEIGHT / RUN_Y);

#if HALVES
#define Cell uvec2
Cell to_cell(vec4 color) { return uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba)); }
vec4 from_cell(Cell cell) { return vec4(unpackHalf2x16(cell.x), unpackHalf2x16(cell.y)); }
#else
#define Cell vec4
Cell to_cell(vec4 color) { return color; }
vec4 from_cell(Cell cell) { return cell; }
#endif

// Threads write down a column and read across columns. The pitch spreads the columns over the banks.
shared Cell columns[WIDTH * PITCH];

// A row of the tile is one run.
void filter_row(ivec2 corner, int row) {
    vec4 window[WIDTH + 2 * RADIUS_X];
    vec4 sum;
    ivec2 origin = corner + ivec2(0, row - RADIUS_Y);

#define READ_X(i) window[i] = load(origin, ivec2(i - RADIUS_X, 0));
#define TAP_X(tap, i) sum += across[abs(tap + 1 - RADIUS_X)] * window[i + tap + 1];
#define WRITE_X(i)                      \
    sum = across[RADIUS_X] * window[i]; \
    EACH_TAP_X(TAP_X, i)                \
    columns[row + i * PITCH] = to_cell(sum);

    EACH_INPUT_X(READ_X)
    EACH_OUTPUT_X(WRITE_X)
}

void filter_column(ivec2 corner, ivec2 start) {
    vec4 window[RUN_Y + 2 * RADIUS_Y];
    vec4 sum;
    int first = start.x * PITCH + start.y;

#define READ_Y(i) window[i] = from_cell(columns[first + i]);
#define TAP_Y(tap, i) sum += down[abs(tap + 1 - RADIUS_Y)] * window[i + tap + 1];
#define AT(i) corner + start + ivec2(0, i)
#define WRITE_Y(i)                    \
    sum = down[RADIUS_Y] * window[i]; \
    EACH_TAP_Y(TAP_Y, i)              \
    store(AT(i), finish(AT(i), sum));

    EACH_INPUT_Y(READ_Y)
    EACH_OUTPUT_Y(WRITE_Y)
}

void filter_columns(ivec2 corner, uint first_run) {
    for (uint run = first_run; run < COLUMN_RUNS; run += THREADS) {
        filter_column(corner, ivec2(run % WIDTH, run / WIDTH * RUN_Y));
    }
}

void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * ivec2(WIDTH, HEIGHT);
    for (uint row = gl_LocalInvocationIndex; row < ROWS; row += THREADS) {
        filter_row(corner, int(row));
    }
    barrier();
#if DEFERS_OVERFLOW
    // Arithmetic sets this kernel's time, and few pixels come near the greatest half. So a thread holds its values to
    // that only in a second attempt. The zero keeps a compiler from saving the first one's values for it in registers.
    is_hasty = true;
    filter_columns(corner, gl_LocalInvocationIndex);
    is_hasty = false;
    if (may_have_overflowed()) {
        filter_columns(corner, gl_LocalInvocationIndex + UNFORESEEN_ZERO);
    }
#else
    filter_columns(corner, gl_LocalInvocationIndex);
#endif
}
