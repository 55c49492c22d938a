#version 150

uniform sampler2D bumps;
uniform vec4 colour;
in vec2 place;
in vec3 to_lamp;
out vec4 result;

void main() {
    result = colour * dot(2.0 * texture(bumps, place).xyz - 1.0, normalize(to_lamp));
}
