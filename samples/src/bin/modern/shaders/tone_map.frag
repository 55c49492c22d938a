#version 460

layout(set = 0, binding = 0) uniform sampler2D picture;
layout(set = 0, binding = 1) uniform sampler2D bloom;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec3 light = mix(textureLod(picture, uv, 0.0).rgb, textureLod(bloom, uv, 0.0).rgb, 0.08);
    vec3 steep = pow(light + 1e-6, vec3(1.3));
    color = vec4(steep / (steep + 0.55), 1.0);
}
