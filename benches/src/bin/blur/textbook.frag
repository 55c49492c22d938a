#version 330

#include "textbook.glsl"

in vec2 uv;
out vec4 color;

void main() {
    color = blur(uv);
}
