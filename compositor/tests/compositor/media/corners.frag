#version 150
in vec3 ray;
out vec4 color;

void main() {
    color = vec4(ray / 20.0 + 0.5, 1.0);
}
