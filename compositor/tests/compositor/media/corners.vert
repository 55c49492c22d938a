#version 150
uniform mat4 world_view_projection;
in vec4 vertex;
in vec3 normal;
out vec3 ray;

void main() {
    gl_Position = world_view_projection * vertex;
    ray = normal;
}
