#version 450
#include "film.glsl"

uniform sampler2D picture;
uniform bool is_light;

in vec2 uv;
out vec4 color;

const float EXPOSURE = 1.15;

void main() {
    color = texture(picture, uv);
    if (is_light) {
        vec3 light = EXPOSURE * color.rgb;
        // What the film cannot hold goes on past 1, for bloom and tone curves to work with.
        color = vec4(encode_srgb(film(light)) + 0.5 * log2(max(0.5 * light, 1.0)), 1.0);
    }
}
