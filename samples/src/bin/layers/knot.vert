#version 330

uniform mat4 view_projection;
uniform mat4 world;

in vec4 position;
in vec3 normal;
out vec3 surface_position;
out vec3 surface_normal;

void main() {
    surface_position = (world * position).xyz;
    surface_normal = normalize(mat3(world) * normal);
    gl_Position = view_projection * vec4(surface_position, 1.0);
}
