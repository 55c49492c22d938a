#version 450
#include "film.glsl"
#include "noise.glsl"

uniform sampler2D picture;
uniform sampler2D bloom;
uniform sampler2D exposure;
uniform float bloom_share = 0.12;
uniform bool target_encodes;

in vec2 uv;
out vec4 color;

void main() {
    vec3 light = mix(texture(picture, uv).rgb, texture(bloom, uv).rgb, bloom_share);
    float vignette = 1.0 - 0.6 * dot(uv - 0.5, uv - 0.5);
    vec3 shown = film(light * texelFetch(exposure, ivec2(0), 0).r * vignette);
    // Noise of about one step of the display hides the bands in the sky.
    shown = max(shown + (random_at(ivec2(gl_FragCoord.xy)) - 0.5) * 2.0 * sqrt(shown) / 255.0, 0.0);
    color = vec4(target_encodes ? shown : encode_srgb(shown), 1.0);
}
