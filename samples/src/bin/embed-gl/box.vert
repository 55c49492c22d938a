#version 330 core

uniform mat4 view_projection;

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 foot;
layout(location = 3) in vec3 size;
layout(location = 4) in vec3 color;

flat out vec3 shade;

// How much light a face gets that looks along each axis.
const vec3 LIGHT = vec3(0.55, 1.0, 0.8);

void main() {
    shade = color * dot(abs(normal), LIGHT);
    gl_Position = view_projection * vec4(foot + corner * size, 1.0);
}
