#version 330
// The first pass. It lays down depth, so it stays even when there is no ambient light.

uniform vec3 ambient;
out vec4 color;

void main() {
    color = vec4(ambient, 1.0);
}
