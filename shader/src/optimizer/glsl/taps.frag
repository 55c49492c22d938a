// One axis of a filter, a texel to each tap.
#version 330

#include "range.glsl"

uniform sampler2D source;
uniform ivec2 direction;
// From the centre outward.
uniform float weights[MAX_RADIUS + 1];
// RADIUS is this, or a constant.
uniform int radius;
uniform float factor = 1.0;

out vec4 color;

vec4 load(ivec2 at) {
    return texelFetch(source, clamp(at, ivec2(0), textureSize(source, 0) - 1), 0);
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec4 sum = weights[0] * load(at);
    for (int i = 1; i <= RADIUS; i++) {
        sum += weights[i] * load(at - i * direction) + weights[i] * load(at + i * direction);
    }
    color = TARGET_RANGE(factor * sum);
}
