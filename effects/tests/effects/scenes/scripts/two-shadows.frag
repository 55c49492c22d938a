#version 330

uniform sampler2DShadow first_map;
uniform sampler2DShadow second_map;
uniform mat4 matrices[2];
uniform vec4 lights[2];
in vec3 surface_position;
in vec3 surface_normal;
out vec4 color;

float shadow_visibility(sampler2DShadow map, mat4 matrix, vec4 light, vec3 position, vec3 normal);

void main() {
    color = vec4(shadow_visibility(first_map, matrices[0], lights[0], surface_position, surface_normal),
                 shadow_visibility(second_map, matrices[1], lights[1], surface_position, surface_normal), 0.0, 1.0);
}
