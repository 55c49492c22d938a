// Luminance is a height, and slopes that face the light are bright.

#include "luminance.glsl"

uniform sampler2D source;
uniform float strength = 2.0;
uniform float angle = 135.0;
uniform vec2 size;

in vec2 uv;
out vec4 color;

float height_at(vec2 offset) {
    return luminance(texture(source, uv + offset / size).rgb);
}

void main() {
    float rightward = height_at(vec2(1.0, 0.0)) - height_at(vec2(-1.0, 0.0));
    float upward = height_at(vec2(0.0, -1.0)) - height_at(vec2(0.0, 1.0));
    float rise_to_light = rightward * cos(radians(angle)) + upward * sin(radians(angle));
    color = vec4(vec3(clamp(0.5 - strength * rise_to_light, 0.0, 1.0)), texture(source, uv).a);
}
