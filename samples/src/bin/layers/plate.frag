#version 330

uniform vec3 paint;
out vec4 color;

void main() {
    color = vec4(paint, 1.0);
}
