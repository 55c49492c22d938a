#include "common/gain.glsl"

uniform sampler2D source;
uniform sampler2D mask;

in vec2 uv;
out vec4 color;

void main() {
    color = GAIN * texture(source, uv) * texture(mask, uv);
}
