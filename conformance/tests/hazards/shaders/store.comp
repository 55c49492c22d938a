#version 450

layout(local_size_x = 1) in;

uniform sampler2D source;
layout(rgba8) uniform writeonly image2D target;

void main() {
    imageStore(target, ivec2(0), texelFetch(source, ivec2(0), 0));
}
