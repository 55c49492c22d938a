#version 450

layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 tint;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(tint.rgb * (0.85 - 0.15 * corner.y), 1.0);
}
