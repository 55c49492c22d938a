#version 450
#include "constants.glsl"

uniform sampler2D current;
uniform sampler2D past;
uniform sampler2D motions;
uniform sampler2D depths;
uniform float new_share;

in vec2 uv;
out vec4 color;

// Averaging in a bounded range keeps one bright sample from taking over its pixel.
vec3 compress(vec3 light) {
    return light / (1.0 + max(light.r, max(light.g, light.b)));
}

vec3 expand(vec3 bounded) {
    return bounded / max(1.0 - max(bounded.r, max(bounded.g, bounded.b)), 1e-3);
}

// A bilinear lookup blurs by a known amount, which would add up from frame to frame. This takes it out again.
vec3 sharp_past(vec2 place) {
    vec2 texel = 1.0 / frame.screen_size;
    vec2 between = fract(place * frame.screen_size - 0.5);
    vec2 blur = 0.5 * between * (1.0 - between);
    vec3 sum = textureLod(past, place, 0.0).rgb * (1.0 + 2.0 * (blur.x + blur.y));
    for (float side = -1.0; side <= 1.0; side += 2.0) {
        sum -= blur.x * textureLod(past, place + vec2(side * texel.x, 0.0), 0.0).rgb;
        sum -= blur.y * textureLod(past, place + vec2(0.0, side * texel.y), 0.0).rgb;
    }
    return max(sum, 0.0);
}

void main() {
    vec3 least = vec3(1.0);
    vec3 most = vec3(0.0);
    // The nearest neighbour's motion keeps an edge with the object that makes it.
    vec3 nearest = vec3(uv, 0.0);
    for (int tap = 0; tap < 9; tap++) {
        vec2 place = uv + vec2(tap % 3 - 1, tap / 3 - 1) / frame.screen_size;
        vec3 neighbour = compress(textureLod(current, place, 0.0).rgb);
        least = min(least, neighbour);
        most = max(most, neighbour);
        float depth = textureLod(depths, place, 0.0).r;
        nearest = depth > nearest.z ? vec3(place, depth) : nearest;
    }
    vec4 previous_sky = frame.previous_world_to_clip * vec4(world_at(uv, 0.01) - frame.eye, 0.0);
    vec2 before = uv - (nearest.z > 0.0 ? textureLod(motions, nearest.xy, 0.0).xy : motion_since(previous_sky, uv));

    vec3 blended = compress(textureLod(current, uv, 0.0).rgb);
    if (before == clamp(before, 0.0, 1.0)) {
        blended = mix(clamp(compress(sharp_past(before)), least, most), blended, new_share);
    }
    color = vec4(expand(blended), 1.0);
}
