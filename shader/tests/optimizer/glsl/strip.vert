// A quad whose varyings are of each kind that a kernel computes in its own way.
#version 330

uniform vec2 shift = vec2(0.3, 0.7);

out vec2 uv;
out vec2 slanted;
out vec2 shifted[2];
out vec2 folded;

void main() {
    uv = vec2(gl_VertexID >> 1, gl_VertexID & 1);
    slanted = mat2(0.75, 0.5, -1.25, 3.0) * uv + 0.125;
    shifted = vec2[](uv * 1.7 + shift, uv.yx - shift);
    folded = uv * (uv.yx + shift);
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
