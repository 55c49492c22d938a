#version 450

// Left, top, right and bottom, as fractions of the viewport.
uniform vec4 bounds = vec4(0.0, 0.0, 1.0, 1.0);
// At the left and at the right.
uniform vec2 depths = vec2(0.5);
uniform bool clockwise;

// As a strip: top left, bottom left, top right, bottom right.
void main() {
    vec2 corner = vec2(gl_VertexIndex >> 1, gl_VertexIndex & 1);
    if (clockwise) corner = corner.yx;
    gl_Position = vec4(mix(bounds.xy, bounds.zw, corner) * 2.0 - 1.0, mix(depths.x, depths.y, corner.x), 1.0);
}
