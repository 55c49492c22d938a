// Halves a picture, rounding its size up. The FIRST pass also keeps only what is above the threshold.
//
// The filter is a tent that reaches to the centres of the neighbouring new texels. Its weights come from the true
// ratio of the sizes, so light keeps its place when a side is odd.

#include "finite.glsl"

uniform sampler2D source;
#ifdef FIRST
uniform float threshold;
#endif

in vec2 uv;
out vec4 color;

vec3 light_at(ivec2 texel) {
#ifdef FIRST
    vec3 light = clamp(finite(texelFetch(source, texel, 0)).rgb, 0.0, 60000.0);
    float peak = max(light.r, max(light.g, light.b));
    return light * (max(peak - threshold, 0.0) / max(peak, 1e-6));
#else
    return texelFetch(source, texel, 0).rgb;
#endif
}

void main() {
    ivec2 size = textureSize(source, 0);
    vec2 reach = vec2(size) / vec2((size + 1) / 2);
    vec2 centre = uv * vec2(size) - 0.5;
    ivec2 first = ivec2(floor(centre)) - 1;

    vec4 sum = vec4(0.0);
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            ivec2 texel = first + ivec2(column, row);
            vec2 tent = max(1.0 - abs(vec2(texel) - centre) / reach, 0.0);
            sum += tent.x * tent.y * vec4(light_at(clamp(texel, ivec2(0), size - 1)), 1.0);
        }
    }
    color = sum / sum.a;
}
