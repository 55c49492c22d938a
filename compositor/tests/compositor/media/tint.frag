#version 150
uniform sampler2D source;
uniform vec4 gain;
uniform vec4 offset;
uniform float zoom;
in vec2 uv;
out vec4 color;

void main() {
    color = texture(source, uv * zoom) * gain + offset;
}
