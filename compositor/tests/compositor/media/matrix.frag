#version 150
uniform sampler2D source;
uniform mat3 mixer;
in vec2 uv;
out vec4 color;

void main() {
    color = vec4(mixer * texture(source, uv).rgb, 1.0);
}
