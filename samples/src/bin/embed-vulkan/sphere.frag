#version 450

layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 tint; // Alpha is how much it glows by itself.

layout(location = 0) out vec4 color;

const vec3 TO_LIGHT = normalize(vec3(-0.5, -0.6, 0.6));

void main() {
    float height_squared = 1.0 - dot(corner, corner);
    if (height_squared < 0.0) {
        discard;
    }
    float lit = max(dot(vec3(corner, sqrt(height_squared)), TO_LIGHT), 0.0);
    color = vec4(tint.rgb * mix(0.05 + 0.95 * lit, 1.0, tint.a), 1.0);
}
