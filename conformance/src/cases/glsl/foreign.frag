#version 450

// Written as shaders for Vulkan are.

layout(constant_id = 3) const float SCALE = 1.0;
layout(push_constant) uniform Pushed {
    vec4 tint;
} pushed;
layout(set = 1, binding = 0) uniform sampler2D pair[2];
layout(set = 2, binding = 0) uniform texture2D lone;
layout(set = 2, binding = 1) uniform sampler nearest;
layout(location = 0) out vec4 result;

void shade() {
    vec2 at = vec2(0.5);
    float third = texture(sampler2D(lone, nearest), at).r;
    result = vec4(texture(pair[0], at).r, texture(pair[1], at).r, third, SCALE) + pushed.tint;
}
