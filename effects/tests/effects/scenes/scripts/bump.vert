#version 150

uniform mat4 transform;
uniform vec4 lamp;
in vec4 vertex;
in vec3 normal;
in vec3 tangent;
in vec4 uv0;
out vec2 place;
out vec3 to_lamp;

void main() {
    gl_Position = transform * vertex;
    place = uv0.xy;
    to_lamp = (lamp.xyz - vertex.xyz * lamp.w) * mat3(tangent, cross(normal, tangent), normal);
}
