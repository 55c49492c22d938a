#version 450
#include "combine.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(rgba8) writeonly uniform image2D target;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(at, size))) imageStore(target, at, combine(at));
}
