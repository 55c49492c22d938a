uniform sampler2D source;
uniform float stops = 0.0;

in vec2 uv;
out vec4 color;

void main() {
    vec4 texel = texture(source, uv);
    color = vec4(texel.rgb * exp2(stops), texel.a);
}
