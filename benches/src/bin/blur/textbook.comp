#version 450

#include "textbook.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(FORMAT) uniform writeonly image2D target;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(target, at, blur((vec2(at) + 0.5) / vec2(imageSize(target))));
}
