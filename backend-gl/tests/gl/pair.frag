#version 330

uniform sampler2D left;
uniform sampler2D right;

in vec2 uv;
out vec4 color;

void main() {
    color = vec4(texture(left, uv).rg, texture(right, uv).rg);
}
