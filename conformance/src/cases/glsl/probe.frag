#version 450

// Samples over a parallelogram of texture coordinates.

uniform SAMPLER source;
uniform vec3 origin;
uniform vec3 across = vec3(1.0, 0.0, 0.0);
uniform vec3 down = vec3(0.0, 1.0, 0.0);
in vec2 uv;
out vec4 result;

void main() {
    result = vec4(texture(source, COORDINATE(origin + uv.x * across + uv.y * down)));
}
