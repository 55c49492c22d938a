#version 450

// Writes given words, so that indices and arguments can come from a shader.

layout(local_size_x = 16) in;

uniform uint words[16];
layout(std430) writeonly buffer target { uint results[16]; };

void main() {
    results[gl_LocalInvocationIndex] = words[gl_LocalInvocationIndex];
}
