#version 450

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba8) readonly uniform image2D source;
layout(rgba8) writeonly uniform image2D target;

// Counts in the red byte, modulo 251, so that the result shows whether every pass ran in order.
void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    uint count = uint(round(imageLoad(source, texel).r * 255.0)) + uint(STEP);
    imageStore(target, texel, vec4(float(count % 251u) / 255.0, 0.0, 0.0, 1.0));
}
