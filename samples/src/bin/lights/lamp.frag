uniform vec4 glow;
out vec4 color;

void main() {
    color = glow;
}
