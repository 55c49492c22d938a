#version 150
uniform sampler2D source;
in vec2 uv;
out vec4 color;

void main() {
    color = texture(source, uv);
}
