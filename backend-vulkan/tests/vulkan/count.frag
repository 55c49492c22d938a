#version 450

layout(std430) readonly buffer list { uint words[]; };
out vec4 color;

void main() {
    color = vec4(words.length() + 1) / 255.0;
}
