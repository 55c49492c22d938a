#version 450

uniform sampler2D source;
uniform sampler2D other;
uniform float weight;
uniform bool inverts;
in vec2 uv;
out vec4 result;

void main() {
    result = mix(texture(source, uv), texture(other, uv), weight);
    if (inverts) result.rgb = 1.0 - result.rgb;
}
