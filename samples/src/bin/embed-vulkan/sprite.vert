#version 450

layout(location = 0) in vec4 bounds; // Centre and half size, in clip space.
layout(location = 1) in vec4 paint;
layout(location = 2) in float depth;

layout(location = 0) out vec2 corner;
layout(location = 1) out vec4 tint;

void main() {
    corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    tint = paint;
    gl_Position = vec4(bounds.xy + corner * bounds.zw, depth, 1.0);
}
