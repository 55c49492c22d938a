// Square tiles of one colour each, with rims that are lit from the top left.

#include "cell.glsl"

uniform sampler2D source;
uniform uint side = 16u;
uniform float bevel = 0.125;
uniform float relief = 0.4;
uniform vec2 size;

in vec2 uv;
out vec4 color;

void main() {
    float pixels = float(side);
    vec2 place = uv * size;
    vec2 tile = floor(place / pixels);
    vec2 inside = place - tile * pixels;
    vec2 before_end = pixels - inside;
    // How much of the pixel lies on the lit rim, and on the shaded one.
    vec2 rims = clamp(bevel * pixels + 0.5 - vec2(min(inside.x, inside.y), min(before_end.x, before_end.y)), 0.0, 1.0);
    vec4 glaze = cell_color(source, tile, pixels / size);
    color = vec4(glaze.rgb * (1.0 + relief * (0.5 * rims.x - rims.y)), glaze.a);
}
