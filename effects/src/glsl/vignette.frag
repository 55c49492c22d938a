uniform sampler2D source;
uniform float strength = 0.6;
uniform float radius = 0.4;

in vec2 uv;
out vec4 color;

void main() {
    vec4 texel = texture(source, uv);
    float from_centre = length(uv - 0.5) * sqrt(2.0);
    float shade = smoothstep(0.0, 1.0, (from_centre - radius) / max(1.0 - radius, 0.0001));
    color = vec4(texel.rgb * (1.0 - strength * shade), texel.a);
}
