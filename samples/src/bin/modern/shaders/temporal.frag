#version 460
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"

layout(set = 0, binding = 1) uniform sampler2D current;
layout(set = 0, binding = 2) uniform sampler2D past;
layout(set = 0, binding = 3) uniform sampler2D motions;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

// The past has a size of its own, so it is resampled in every frame. This takes out the blur that would add up.
vec3 sharp_past(vec2 place) {
    vec2 size = vec2(textureSize(past, 0));
    vec2 between = fract(place * size - 0.5);
    vec2 blur = 0.5 * between * (1.0 - between);
    vec3 sum = textureLod(past, place, 0.0).rgb * (1.0 + 2.0 * (blur.x + blur.y));
    for (float side = -1.0; side <= 1.0; side += 2.0) {
        sum -= blur.x * textureLod(past, place + vec2(side / size.x, 0.0), 0.0).rgb;
        sum -= blur.y * textureLod(past, place + vec2(0.0, side / size.y), 0.0).rgb;
    }
    return sum;
}

void main() {
    vec3 now = textureLod(current, uv, 0.0).rgb;
    vec3 least = now;
    vec3 most = now;
    for (int tap = 0; tap < 9; tap++) {
        vec3 neighbour = textureLod(current, uv + vec2(tap % 3 - 1, tap / 3 - 1) / frame.size, 0.0).rgb;
        least = min(least, neighbour);
        most = max(most, neighbour);
    }
    vec2 before = uv - textureLod(motions, uv, 0.0).xy;
    bool was_in_view = before == clamp(before, 0.0, 1.0);
    // A past colour that no neighbour comes near is of something that has moved away.
    vec3 then = clamp(sharp_past(before), least, most);
    color = vec4(mix(then, now, was_in_view ? frame.new_share : 1.0), 1.0);
}
