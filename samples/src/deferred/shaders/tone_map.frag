#version 450
#include "noise.glsl"

uniform sampler2D picture;
uniform sampler2D bloom;
uniform sampler2D exposure;
uniform float bloom_share = 0.12;
uniform bool target_encodes;

in vec2 uv;
out vec4 color;

vec3 encode_srgb(vec3 light) {
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
}

// An S-curve in stops. Bright colours bleed into the other channels first, and so burn out to white.
vec3 film(vec3 light) {
    vec3 steep = pow(mix(light, vec3(dot(light, vec3(1.0 / 3.0))), 0.03) + 1e-6, vec3(1.45));
    return steep / (steep + 0.62);
}

void main() {
    vec3 light = mix(texture(picture, uv).rgb, texture(bloom, uv).rgb, bloom_share);
    float vignette = 1.0 - 0.6 * dot(uv - 0.5, uv - 0.5);
    vec3 shown = film(light * texelFetch(exposure, ivec2(0), 0).r * vignette);
    // Noise of about one step of the display hides the bands in the sky.
    shown = max(shown + (random_at(ivec2(gl_FragCoord.xy)) - 0.5) * 2.0 * sqrt(shown) / 255.0, 0.0);
    color = vec4(target_encodes ? shown : encode_srgb(shown), 1.0);
}
