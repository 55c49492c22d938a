// Sums squares of BLOCK texels a side, so that each pixel counts once at any size.
// The FIRST pass turns colours into stops of luminance.

#include "finite.glsl"
#include "luminance.glsl"

uniform sampler2D source;

out vec4 color;

const float DARKEST = 1.0 / 1024.0;

float stops_at(ivec2 texel) {
#ifdef FIRST
    return log2(max(luminance(finite(texelFetch(source, texel, 0)).rgb), DARKEST));
#else
    return texelFetch(source, texel, 0).r;
#endif
}

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * BLOCK;
    ivec2 end = min(first + BLOCK, textureSize(source, 0));
    float sum = 0.0;
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            sum += stops_at(ivec2(x, y));
        }
    }
    color = vec4(sum);
}
