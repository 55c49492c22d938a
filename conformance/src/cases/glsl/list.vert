#version 460

flat out vec4 shade;

// Each draw fills its own column of four, with what it was told. Its four vertices are a strip.
void main() {
    int corner = gl_VertexIndex & 3;
    shade = vec4(gl_DrawID, gl_BaseVertex, gl_BaseInstance, 255.0) / 255.0;
    gl_Position = vec4(float(gl_DrawID + (corner >> 1)) * 0.5 - 1.0, float(corner & 1) * 2.0 - 1.0, 0.5, 1.0);
}
