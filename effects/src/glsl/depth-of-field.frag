// Each pixel spreads its light evenly over its circle of confusion. This gathers what lands on one pixel, from
// pairs of opposite taps along a spiral.

uniform sampler2D source;
uniform sampler2D circles;
uniform float radius;

in vec2 uv;
out vec4 color;

const int PAIRS = 40;
// The radius of a disc with the area of a pixel.
const float PIXEL = 0.5642;
// A turn by the golden angle.
const mat2 TURN = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// The light from a tap that stands for `area`, with its weight in alpha. Areas leave out the factor pi.
vec4 spill(vec4 tap, float own_circle, float away, float area) {
    // What lies behind a pixel cannot cover it by more than the pixel's own blur.
    float circle = tap.a > own_circle ? min(abs(tap.a), abs(own_circle)) : abs(tap.a);
    float cover = clamp(circle + PIXEL - away, 0.0, 1.0);
    return vec4(tap.rgb, 1.0) * (cover * area / max(circle * circle, PIXEL * PIXEL));
}

void main() {
    vec2 size = vec2(textureSize(circles, 0));
    vec2 centre = floor(uv * size) + 0.5;
    vec4 own = texture(circles, centre / size);
    vec4 sum = vec4(own.rgb, 1.0) * (PIXEL * PIXEL / max(own.a * own.a, PIXEL * PIXEL));

    float ring_width = radius / float(PAIRS);
    vec2 direction = vec2(0.8, 0.6);
    for (int pair = 0; pair < PAIRS; pair++) {
        float away = PIXEL + (float(pair) + 0.5) * ring_width;
        vec2 offset = floor(direction * away + 0.5);
        sum += spill(texture(circles, (centre + offset) / size), own.a, away, away * ring_width);
        sum += spill(texture(circles, (centre - offset) / size), own.a, away, away * ring_width);
        direction = TURN * direction;
    }
    color = vec4(sum.rgb / sum.a, texture(source, uv).a);
}
