uniform sampler2D source;
uniform uint levels = 5u;

in vec2 uv;
out vec4 color;

void main() {
    vec4 texel = texture(source, uv);
    float steps = float(levels - 1u);
    color = vec4(floor(texel.rgb * steps + 0.5) / steps, texel.a);
}
