#version 450

layout(local_size_x = 1) in;

uniform uint words[32];
layout(std430) buffer target { uint results[]; };

void main() {
    results[gl_WorkGroupID.x] += words[gl_WorkGroupID.x];
}
