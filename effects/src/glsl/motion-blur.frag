#include "finite.glsl"

uniform sampler2D source;
uniform sampler2D past;
uniform float persistence;

in vec2 uv;
out vec4 color;

void main() {
    color = mix(finite(texture(source, uv)), finite(texture(past, uv)), persistence);
}
