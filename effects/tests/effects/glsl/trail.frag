uniform sampler2D source;
uniform sampler2D past;

in vec2 uv;
out vec4 color;

void main() {
    color = 0.2 * texture(source, uv) + 0.8 * texture(past, uv);
}
