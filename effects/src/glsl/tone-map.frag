// Reinhard's curve with a white point, on each channel.

uniform sampler2D source;
uniform float white = 4.0;

in vec2 uv;
out vec4 color;

void main() {
    vec4 texel = texture(source, uv);
    vec3 light = clamp(texel.rgb, 0.0, white);
    color = vec4(light * (1.0 + light / (white * white)) / (1.0 + light), texel.a);
}
