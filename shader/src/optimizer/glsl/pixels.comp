// Full-screen passes as a dispatch. A thread shades four pixels before it stores any, so that their loads overlap.
#version 450

#include "picture.glsl"

layout(local_size_x = THREADS_X, local_size_y = THREADS_Y) in;

void main() {
    const ivec2 steps[4] = ivec2[](LANE_STEPS);
    ivec2 start = ivec2(gl_GlobalInvocationID.xy) * (steps[3] + 1);
    ivec2 at[4] = ivec2[](start, start + steps[1], start + steps[2], start + steps[3]);
    vec4 color[4];
    after(at, color);
    store(at[0], color[0]);
    store(at[1], color[1]);
    store(at[2], color[2]);
    store(at[3], color[3]);
}
