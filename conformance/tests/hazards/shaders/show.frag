#version 450

uniform sampler2D source;
uniform float gain = 1.0;

in vec2 uv;
out vec4 color;

void main() {
    color = gain * texture(source, uv);
}
