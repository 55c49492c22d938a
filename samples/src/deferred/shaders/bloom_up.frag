#version 450

uniform sampler2D smaller;
// How much of each level comes from the smaller ones.
uniform float spread = 0.65;

in vec2 uv;
out vec4 color;

void main() {
    vec2 reach = 0.6 / vec2(textureSize(smaller, 0));
    vec3 sum = vec3(0.0);
    for (int corner = 0; corner < 4; corner++) {
        sum += texture(smaller, uv + reach * (vec2(corner & 1, corner >> 1) * 2.0 - 1.0)).rgb;
    }
    color = vec4(sum / 4.0, spread);
}
