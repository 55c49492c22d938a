#version 450

#ifdef FROM_VERTICES
in uvec4 words;
flat out uvec4 fetched;
#endif

void main() {
#ifdef FROM_VERTICES
    fetched = words;
#endif
    gl_Position = vec4(vec2((gl_VertexIndex << 1) & 2, gl_VertexIndex & 2) * 2.0 - 1.0, 0.0, 1.0);
}
