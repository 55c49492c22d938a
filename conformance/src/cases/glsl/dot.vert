#version 450

// Points in a target of 8x4: the column comes from the vertex, and the row from the instance.

in float column;
in float row;
flat out vec4 tint;

void main() {
    tint = vec4(gl_VertexIndex, gl_InstanceIndex, 255.0, 255.0) / 255.0;
    gl_Position = vec4((vec2(column, row) + 0.5) / vec2(4.0, 2.0) - 1.0, 0.0, 1.0);
}
