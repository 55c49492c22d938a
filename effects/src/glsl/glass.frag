#include "random.glsl"

uniform sampler2D source;
uniform float strength = 8.0;
uniform float ripple = 12.0;
uniform vec2 size;
uniform uint seed;

in vec2 uv;
out vec4 color;

void main() {
    // Turned, the lattice of the ripples does not line up with the picture's edges.
    vec2 place = mat2(0.8, 0.6, -0.6, 0.8) * (uv * size / ripple);
    vec2 slope = 2.0 * vec2(smooth_random(place, seed), smooth_random(place + 0.5, ~seed)) - 1.0;
    color = textureLod(source, uv + strength * slope / size, 0.0);
}
