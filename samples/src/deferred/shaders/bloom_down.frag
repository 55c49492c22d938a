#version 450

uniform sampler2D larger;

in vec2 uv;
out vec4 color;

// Four bilinear lookups, three quarters of a texel out, weigh each axis 1, 3, 3, 1.
void main() {
    vec2 reach = 0.75 / vec2(textureSize(larger, 0));
    vec3 sum = vec3(0.0);
    for (int corner = 0; corner < 4; corner++) {
        sum += texture(larger, uv + reach * (vec2(corner & 1, corner >> 1) * 2.0 - 1.0)).rgb;
    }
    color = vec4(sum / 4.0, 1.0);
}
