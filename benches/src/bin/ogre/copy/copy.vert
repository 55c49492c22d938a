#version 150
uniform mat4 world_view_projection;
in vec4 vertex;
in vec2 uv0;
out vec2 uv;

void main() {
    gl_Position = world_view_projection * vertex;
    uv = uv0;
}
