// Full-screen passes as a dispatch, for loops so long that a thread has the turns for only one pixel.
#version 450

#include "picture.glsl"

layout(local_size_x = THREADS_X, local_size_y = THREADS_Y) in;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    store(at, finish(at, vec4(0.0)));
}
