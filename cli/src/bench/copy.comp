// The least that any effect can cost: each texel read once and written once.
#version 450

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;

uniform sampler2D source;
layout(FORMAT) uniform writeonly image2D target;

void main() {
    ivec2 start = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, RUN);
    ivec2 last = textureSize(source, 0) - 1;
    vec4 colors[RUN];
    for (int i = 0; i < RUN; i++) {
        colors[i] = texelFetch(source, min(start + ivec2(0, i), last), 0);
    }
    for (int i = 0; i < RUN; i++) {
        imageStore(target, start + ivec2(0, i), colors[i]);
    }
}
