#version 450

layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8) writeonly uniform image2D target;

void main() {
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(0.2));
}
