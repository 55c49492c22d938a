#version 450
#include "constants.glsl"
#include "instance.glsl"

uniform int cascade;

void main() {
    gl_Position = frame.world_to_shadow[cascade] * vec4(world_position(), 1.0);
}
