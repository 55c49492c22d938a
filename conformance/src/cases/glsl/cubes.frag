#version 450

// A column for each face, and a row for each cube.

uniform samplerCubeArray source;
out vec4 result;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec3 direction = vec3(0.0);
    direction[at.x / 2] = (at.x & 1) == 0 ? 1.0 : -1.0;
    result = textureLod(source, vec4(direction, at.y), 0.0);
}
