// The mean of evenly spaced taps on the way from the pixel towards the centre.

uniform sampler2D source;
uniform float strength = 0.125;
uniform vec2 center = vec2(0.5);

in vec2 uv;
out vec4 color;

const int TAPS = 32;

void main() {
    vec2 stride = (center - uv) * strength / float(TAPS - 1);
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        sum += texture(source, uv + float(tap) * stride);
    }
    color = sum / float(TAPS);
}
