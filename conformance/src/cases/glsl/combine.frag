#version 450
#include "combine.glsl"

out vec4 result;

void main() {
    result = combine(ivec2(gl_FragCoord.xy));
}
