// One axis of a filter, two texels to each tap: a linear sample between them weighs both.
#version 330

#include "range.glsl"

uniform sampler2D source;
uniform ivec2 direction;
// Each pair's distance from the centre, and its weight.
uniform vec2 weights[RADIUS / 2 + 1];
uniform int radius;
uniform float factor = 1.0;

out vec4 color;

vec4 load(vec2 at) {
    return textureLod(source, at / vec2(textureSize(source, 0)), 0.0);
}

void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i <= RADIUS / 2; i++) {
        vec2 offset = weights[i].x * vec2(direction);
        sum += weights[i].y * (load(gl_FragCoord.xy - offset) + load(gl_FragCoord.xy + offset));
    }
    color = TARGET_RANGE(factor * sum);
}
