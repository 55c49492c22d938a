#version 150
uniform SAMPLER source;
in vec2 uv;
out vec4 color;

void main() {
    color = texture(source, WHERE);
}
