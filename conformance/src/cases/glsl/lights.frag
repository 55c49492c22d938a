#version 450

// Shows how many lights there are, and the sum of their brightness.

layout(std430) readonly buffer lights { LIGHT all[]; };
out vec4 result;

void main() {
    float sum = 0.0;
    for (int i = 0; i < all.length(); i++) {
        sum += vec4(all[i]).x;
    }
    result = vec4(all.length(), sum, 0.0, 255.0) / 255.0;
}
