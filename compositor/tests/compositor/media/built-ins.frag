uniform vec4 corners[2];

void main() {
    gl_FragColor = corners[int(gl_TexCoord[0].y * 2.0)];
}
