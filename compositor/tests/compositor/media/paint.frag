#version 150
uniform vec4 paint;
uniform float left_edge;
in vec2 uv;
out vec4 color;

void main() {
    if (uv.x < left_edge) {
        discard;
    }
    color = paint;
#ifdef DEPTH
    gl_FragDepth = DEPTH;
#endif
}
