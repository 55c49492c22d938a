#version 450

uniform sampler2D source;

in vec2 uv;
out vec4 color;

// The alpha tells which edit is showing.
void main() {
    color = vec4(1.0 - texture(source, uv).rgb, float(EDIT % 251) / 255.0);
}
