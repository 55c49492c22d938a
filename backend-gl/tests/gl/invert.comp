#version 450

layout(local_size_x = 4, local_size_y = 4) in;
layout(rgba8) uniform image2D picture;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(picture, texel, 1.0 - imageLoad(picture, texel));
}
