#version 460
#extension GL_GOOGLE_include_directive : require
#ifdef TEXTURED
#include "heap.glsl"

layout(push_constant) uniform Materials {
    uint slots[5];
};
#endif
#include "constants.glsl"

layout(location = 0) in vec3 world_normal;
layout(location = 1) in vec4 previous_clip;
layout(location = 2) in vec2 tiled_uv;
layout(location = 3) flat in vec3 tint;
layout(location = 4) flat in uint material;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec2 motion;

void main() {
#ifdef TEXTURED
    vec3 pattern = texture(heap[nonuniformEXT(slots[material])], tiled_uv).rgb;
#else
    vec3 pattern = vec3(0.7);
#endif
    albedo = vec4(tint * pattern, 1.0);
    normal = vec4(normalize(world_normal) * 0.5 + 0.5, 0.0);
    motion = motion_since(previous_clip, gl_FragCoord.xy);
}
