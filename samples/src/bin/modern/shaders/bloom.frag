#version 460

layout(set = 0, binding = 0) uniform sampler2D larger;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

// Four bilinear taps average sixteen texels.
void main() {
    vec2 texel = 1.0 / vec2(textureSize(larger, 0));
    color = vec4(0.0);
    for (int corner = 0; corner < 4; corner++) {
        color += 0.25 * textureLod(larger, uv + texel * (vec2(corner & 1, corner >> 1) * 2.0 - 1.0), 0.0);
    }
}
