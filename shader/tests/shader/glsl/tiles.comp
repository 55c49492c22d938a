#version 450

layout(local_size_x = 16, local_size_y = 4) in;

layout(rgba16f) writeonly uniform image2D target;
layout(r32ui) uniform uimage3D counts;
layout(std430) readonly buffer Weights { vec4 scale; uint count; float weights[]; };
buffer Sums { mat2 total; } sums;
uniform int radius = 3;

shared vec4 tile[gl_WorkGroupSize.x * 2];
shared float edge[5];

void main() {
    uint x = gl_LocalInvocationID.x;
    tile[x] = scale * weights[radius];
    edge[x % 5] = float(imageAtomicAdd(counts, ivec3(x), count));
    barrier();
    sums.total = mat2(edge[0]);
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), tile[x + 1]);
}
