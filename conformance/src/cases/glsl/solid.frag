#version 450

uniform vec4 color = vec4(1.0);
out vec4 result;

void main() {
    result = color;
}
