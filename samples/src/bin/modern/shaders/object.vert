#version 460
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"
#include "objects.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 world_normal;
layout(location = 1) out vec4 previous_clip;
layout(location = 2) out vec2 tiled_uv;
layout(location = 3) flat out vec3 tint;
layout(location = 4) flat out uint material;

void main() {
    Object object = objects[gl_InstanceIndex];
    gl_Position = frame.world_to_clip * (object.to_world * vec4(position, 1.0));
    world_normal = normalize(transpose(inverse(mat3(object.to_world))) * normal);
    previous_clip = frame.previous_world_to_clip * (object.previous_to_world * vec4(position, 1.0));
    tiled_uv = uv * object.tiling;
    tint = object.tint;
    material = object.material;
}
