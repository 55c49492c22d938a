#version 150
uniform sampler2D source;
uniform vec4 random_fractions;
uniform vec4 depth_modulator;
in vec2 uv;
out vec4 color;

void main() {
    float red = texture(source, uv).r;
    color = vec4(red * red * depth_modulator.x, random_fractions.xy, 1.0);
}
