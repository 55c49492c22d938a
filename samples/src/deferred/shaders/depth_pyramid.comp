#version 450

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

uniform sampler2D larger;
layout(r32f) writeonly uniform image2D smaller;

// Reversed depth is linear across a plane on the screen, so the mean of four texels is exact there.
void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(smaller)))) {
        return;
    }
    ivec2 last = textureSize(larger, 0) - 1;
    float sum = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        sum += texelFetch(larger, min(texel * 2 + ivec2(corner & 1, corner >> 1), last), 0).r;
    }
    imageStore(smaller, texel, vec4(sum / 4.0));
}
