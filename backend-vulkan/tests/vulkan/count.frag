#version 450

layout(std430) readonly buffer list { uint words[]; };
out vec4 color;

void main() {
    uint sum = 1u;
    for (int i = 0; i < words.length(); i++) {
        sum += max(words[i], 1u);
    }
    color = vec4(sum) / 255.0;
}
