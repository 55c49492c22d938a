#version 450
#include "constants.glsl"

uniform sampler2D depths;

in vec2 uv;
out vec4 color;

void main() {
    color = vec4(distance_at(texture(depths, uv).r));
}
