#include "laplacian.glsl"

uniform sampler2D source;
uniform float amount = 1.0;
uniform vec2 size;

in vec2 uv;
out vec4 color;

void main() {
    vec4 texel = texture(source, uv);
    color = vec4(max(texel.rgb - amount * laplacian(source, uv, 1.0 / size), 0.0), texel.a);
}
