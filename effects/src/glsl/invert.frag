uniform sampler2D source;
uniform float amount = 1.0;

in vec2 uv;
out vec4 color;

void main() {
    vec4 texel = texture(source, uv);
    color = vec4(mix(texel.rgb, max(1.0 - texel.rgb, 0.0), amount), texel.a);
}
