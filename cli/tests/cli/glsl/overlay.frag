#include "pick.glsl"

uniform sampler2D source;
uniform sampler2D overlay;

in vec2 uv;
out vec4 color;

void main() {
    color = PICK(texture(source, uv), texture(overlay, uv));
}
