// A filter with one weight on each axis. It touches no neighbour, so weights of 1 give an exact copy.
#version 450

#include "picture.glsl"

layout(local_size_x = THREADS_X, local_size_y = THREADS_Y) in;

uniform float across;
uniform float down;

void main() {
    ivec2 start = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, RUN);
    vec4 colors[RUN];
    for (int i = 0; i < RUN; i++) {
        colors[i] = load(start, ivec2(0, i));
    }
    for (int i = 0; i < RUN; i++) {
        store(start + ivec2(0, i), finish(start + ivec2(0, i), across * down * colors[i]));
    }
}
