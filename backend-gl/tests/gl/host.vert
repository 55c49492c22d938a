#version 330 core

// The lower half of the viewport, counter-clockwise, at a depth that only plain GL keeps.
void main() {
    gl_Position = vec4(2 * (gl_VertexID & 1) - 1, (gl_VertexID >> 1) - 1, -0.5, 1);
}
