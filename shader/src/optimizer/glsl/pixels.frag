// Full-screen passes as one draw.
#version 450

uniform ivec2 size;
uniform vec2 texel_size;

#include "stored.glsl"
#include "members.glsl"

out vec4 result;

void main() {
    vec4 color[1];
    after(ivec2[](ivec2(gl_FragCoord.xy)), color);
    result = TARGET_RANGE(color[0]);
}
