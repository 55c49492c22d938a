#include "reinhard.glsl"

uniform sampler2D source;
uniform float white = 4.0;

in vec2 uv;
out vec4 color;

void main() {
    vec4 texel = texture(source, uv);
    color = vec4(reinhard(texel.rgb, white), texel.a);
}
