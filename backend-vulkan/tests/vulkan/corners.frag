#version 450

in vec2 uv;
out vec4 color;

// Red, green along the top; blue, mid grey along the bottom.
const vec3 CORNERS[4] = vec3[](vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1), vec3(0.5));

void main() {
    color = vec4(CORNERS[int(uv.x > 0.5) + 2 * int(uv.y > 0.5)], 1.0);
}
