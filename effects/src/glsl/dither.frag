// Rounds each channel up or down at a random threshold, from 64 to 192 of 255, that is fixed for each pixel.

#include "random.glsl"

uniform sampler2D source;
uniform uint levels = 2u;
uniform vec2 size;
uniform uint seed;

in vec2 uv;
out vec4 color;

void main() {
    vec4 texel = texture(source, uv);
    float threshold = mix(64.0, 192.0, random(uvec2(uv * size), seed)) / 255.0;
    float steps = float(levels - 1u);
    color = vec4(ceil(clamp(texel.rgb, 0.0, 1.0) * steps - threshold) / steps, texel.a);
}
