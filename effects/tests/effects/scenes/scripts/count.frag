uniform vec4 colours[2];
uniform float repeat;

void main() {
    gl_FragColor = vec4(colours[0].r + colours[1].r, 1.0, repeat, 0.0);
}
