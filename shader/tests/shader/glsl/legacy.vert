attribute float patch;
varying float sample;

mat2 inverse(mat2 m) { return mat2(m[1][1], -m[0][1], -m[1][0], m[0][0]); }

void main() {
    sample = patch + inverse(mat2(gl_Normal.x))[0].x;
    gl_TexCoord[0] = gl_MultiTexCoord0;
    gl_FrontColor = gl_Color;
    gl_Position = ftransform();
    if (patch > 0.0) return;
    gl_Position += gl_Vertex;
}
