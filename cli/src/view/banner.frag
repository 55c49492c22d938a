// Pale text on dark red.

uniform sampler2D text;

in vec2 uv;
out vec4 color;

void main() {
    color = vec4(mix(vec3(0.4, 0.0, 0.0), vec3(1.0, 0.95, 0.9), texture(text, uv).r), 1.0);
}
