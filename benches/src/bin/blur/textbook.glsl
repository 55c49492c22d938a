// One axis of a blur as tutorials write it: a sample for each tap.

uniform sampler2D source;
uniform vec2 stride;
uniform float weights[RADIUS + 1];

vec4 blur(vec2 uv) {
    vec4 sum = vec4(0.0);
    for (int i = -RADIUS; i <= RADIUS; i++) {
        sum += weights[abs(i)] * texture(source, uv + float(i) * stride);
    }
    return sum;
}
