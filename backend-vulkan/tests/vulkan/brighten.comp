#version 450

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D source;
layout(rgba8) writeonly uniform image2D target;
uniform float levels;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(target, texel, texelFetch(source, texel, 0) + levels / 255.0);
}
