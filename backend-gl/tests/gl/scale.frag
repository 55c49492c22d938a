#version 330

uniform sampler2D source;
uniform vec4 gain = vec4(1);
uniform vec4 offset = vec4(0);

in vec2 uv;
out vec4 color;

void main() {
    color = texture(source, uv) * gain + offset;
}
