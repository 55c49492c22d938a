#version 450

uniform sampler2D source;

in vec2 uv;
out vec4 color;

void main() {
    color = 1.0 - texture(source, uv);
}
