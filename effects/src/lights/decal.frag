#version 330
// The last pass. Blending multiplies the light by it.

uniform sampler2D albedo;
uniform vec3 tint;

in vec2 surface_uv;
out vec4 color;

void main() {
    color = vec4(texture(albedo, surface_uv).rgb * tint, 1.0);
}
