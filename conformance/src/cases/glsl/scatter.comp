#version 450

// Each invocation writes one word and one texel.

layout(local_size_x = 1) in;

layout(std430) writeonly buffer words { uint results[]; };
layout(rgba8) writeonly uniform image2D marks;

void main() {
    uint at = gl_GlobalInvocationID.x;
    results[at] = 100u + at;
    imageStore(marks, ivec2(at, 0), vec4(1.0));
}
