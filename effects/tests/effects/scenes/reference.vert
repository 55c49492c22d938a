#version 330

uniform mat4 view_projection;
in vec3 position;
in vec3 normal;
in vec4 tangent;
in vec2 uv;
out vec3 point;
out vec3 facing;
out vec4 along;
out vec2 place;

void main() {
    point = position;
    facing = normal;
    along = tangent;
    place = uv;
    gl_Position = view_projection * vec4(position, 1.0);
}
