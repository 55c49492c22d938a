#version 450

// Point n shows its attribute in column n of a target of 2x1.

in ATTRIBUTE value;
layout(std140) uniform scaling { vec4 factors; };
flat out vec4 tint;

void main() {
    tint = vec4(value) * factors;
    gl_Position = vec4(float(gl_VertexIndex) - 0.5, 0.0, 0.0, 1.0);
}
