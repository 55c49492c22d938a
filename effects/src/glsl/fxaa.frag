// Fast approximate anti-aliasing, after the method of Timothy Lottes. A shallow edge is a staircase. This finds how
// far the pixel is from both ends of its step, and so how much of it the true edge gives to the other side.

#include "luminance.glsl"

uniform sampler2D source;
uniform float threshold = 0.125;
uniform float subpixel = 0.5;
uniform vec2 size;

in vec2 uv;
out vec4 color;

const float MIN_CONTRAST = 1.0 / 32.0;
// Even gradients tie, and without this margin each driver's rounding would break the tie its own way.
const float MARGIN = 0.00037;
const int SEARCHES = 10;

// Offsets are in pixels.
vec4 color_at(vec2 offset) {
    return textureLod(source, uv + offset / size, 0.0);
}

float level_at(vec2 offset) {
    return luminance(clamp(color_at(offset).rgb, 0.0, 1.0));
}

// Walks along the border between two rows, where the level is `border`, until that changes by `tolerance`.
// Gives the distance to the end of the step, and the change there.
vec2 end_of_step(vec2 start, vec2 along, float border, float tolerance) {
    float away = 0.0;
    float change = 0.0;
    for (int search = 0; search < SEARCHES && abs(change) < tolerance; search++) {
        away += float(max(search - 3, 1));
        change = level_at(start + away * along) - border;
    }
    return vec2(away - 0.5, change);
}

void main() {
    float own = level_at(vec2(0.0));
    // Left, right, above and below.
    vec4 sides = vec4(level_at(vec2(-1, 0)), level_at(vec2(1, 0)), level_at(vec2(0, -1)), level_at(vec2(0, 1)));
    float brightest = max(own, max(max(sides.x, sides.y), max(sides.z, sides.w)));
    float contrast = brightest - min(own, min(min(sides.x, sides.y), min(sides.z, sides.w)));
    if (contrast < max(threshold * brightest, MIN_CONTRAST)) {
        color = color_at(vec2(0.0));
        return;
    }

    // Top left, top right, bottom left and bottom right.
    vec4 corners = vec4(level_at(vec2(-1, -1)), level_at(vec2(1, -1)), level_at(vec2(-1, 1)), level_at(vec2(1, 1)));
    const vec3 WEIGHTS = vec3(1.0, 2.0, 1.0);
    vec3 middle_row = vec3(sides.x, own, sides.y);
    vec3 middle_column = vec3(sides.z, own, sides.w);
    vec3 bend_down = vec3(corners.x, sides.z, corners.y) - 2.0 * middle_row + vec3(corners.z, sides.w, corners.w);
    vec3 bend_across = vec3(corners.x, sides.x, corners.z) - 2.0 * middle_column + vec3(corners.y, sides.y, corners.w);
    bool is_level = dot(abs(bend_down), WEIGHTS) + MARGIN >= dot(abs(bend_across), WEIGHTS);

    vec2 along = is_level ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    vec2 rises = (is_level ? sides.zw : sides.xy) - own;
    bool is_before = abs(rises.x) + MARGIN >= abs(rises.y);
    vec2 across = is_before ? -along.yx : along.yx;
    float rise = is_before ? rises.x : rises.y;

    vec2 back = end_of_step(0.5 * across, -along, own + 0.5 * rise, 0.25 * abs(rise));
    vec2 forth = end_of_step(0.5 * across, along, own + 0.5 * rise, 0.25 * abs(rise));
    vec2 nearer = back.x < forth.x ? back : forth;
    // Only the end where the other side moves into this row takes some of the pixel.
    float share = nearer.y * rise > 0.0 ? 0.5 - nearer.x / (back.x + forth.x) : 0.0;

    // A straight edge differs from the mean of its surroundings by a third of the contrast, and a speck by all of it.
    float around = (2.0 * dot(sides, vec4(1.0)) + dot(corners, vec4(1.0))) / 12.0;
    float loneliness = smoothstep(0.5, 1.0, abs(around - own) / contrast);
    color = color_at(max(share, subpixel * loneliness) * across);
}
