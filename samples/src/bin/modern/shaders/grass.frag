#version 460
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"

layout(location = 0) in vec3 world_normal;
layout(location = 1) in vec4 previous_clip;
layout(location = 2) in vec3 tint;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec2 motion;

void main() {
    albedo = vec4(tint, 1.0);
    normal = vec4(normalize(world_normal) * 0.5 + 0.5, 0.0);
    motion = motion_since(previous_clip, gl_FragCoord.xy);
}
