#version 450

uniform sampler2D source;
uniform vec2 at;

out vec4 color;

void main() {
    color = texture(source, at);
}
