#version 450
#include "slow.glsl"

uniform uint seed;
out vec4 result;

void main() {
    uint x = uint(gl_FragCoord.x);
    uint y = uint(gl_FragCoord.y);
    result = slowly(uvec4(7u * x + y, x / 8u + 5u * y, x ^ y, y / 4u) + seed * uvec4(1u, 11u, 29u, 47u));
}
