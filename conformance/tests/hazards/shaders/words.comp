#version 450

layout(local_size_x = 4) in;
layout(std430) writeonly buffer words { uint results[]; };

void main() {
    results[gl_GlobalInvocationID.x] = 1u;
}
