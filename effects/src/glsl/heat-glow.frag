// Heat vision's second pass: a blur that reaches further where the picture is cold.

uniform sampler2D source;
uniform float blur_amount = 1.0;
uniform float gain = 0.25;

in vec2 uv;
out vec4 color;

void main() {
    vec4 centre = texture(source, uv);
    float glow = 0.0113 * (2.0 - max(centre.r, centre.g));
    vec2 reach = blur_amount * glow * vec2(0.3, 0.4);

    vec3 sum = centre.rgb;
    sum += texture(source, uv + vec2(-reach.x, -reach.y)).rgb;
    sum += texture(source, uv + vec2(reach.x, -reach.y)).rgb;
    sum += texture(source, uv + vec2(-reach.x, reach.y)).rgb;
    sum += texture(source, uv + vec2(reach.x, reach.y)).rgb;
    color = vec4(gain * sum, centre.a);
}
