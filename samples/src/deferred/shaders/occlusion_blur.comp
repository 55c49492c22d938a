#version 450

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

uniform sampler2D source;
uniform sampler2D depths;
uniform ivec2 axis;
layout(r8) writeonly uniform image2D target;

const int RADIUS = 3;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 last = imageSize(target) - 1;
    if (any(greaterThan(texel, last))) {
        return;
    }
    float depth = texelFetch(depths, texel, 0).r;
    vec2 sum = vec2(0.0);
    for (int offset = -RADIUS; offset <= RADIUS; offset++) {
        ivec2 tap = clamp(texel + axis * offset, ivec2(0), last);
        // Occlusion must not leak across a silhouette.
        float gap = abs(texelFetch(depths, tap, 0).r - depth) / max(depth, 1e-6);
        float weight = float(RADIUS + 1 - abs(offset)) * max(1.0 - 12.0 * gap, 0.0);
        sum += weight * vec2(texelFetch(source, tap, 0).r, 1.0);
    }
    imageStore(target, texel, vec4(sum.x / sum.y));
}
