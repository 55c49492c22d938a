#version 460
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"

layout(set = 0, binding = 1) uniform sampler2D albedos;
layout(set = 0, binding = 2) uniform sampler2D normals;
layout(set = 0, binding = 3) uniform sampler2D depths;
layout(set = 0, binding = 4) uniform sampler2D sunlight;
layout(set = 0, binding = 5) uniform sampler2D skylight;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const vec3 SUN = vec3(2.9, 2.5, 1.9);
const vec3 HORIZON = vec3(0.85, 0.95, 1.1);
const vec3 ZENITH = vec3(0.14, 0.36, 0.95);

void main() {
    vec3 ray = normalize(world_at(uv, 0.01) - frame.eye);
    vec3 sky = mix(HORIZON, ZENITH, 1.0 - exp(-7.0 * max(ray.y, 0.0)));
    float depth = textureLod(depths, uv, 0.0).r;
    if (depth == 0.0) {
        color = vec4(sky, 1.0);
        return;
    }
    vec3 normal = normalize(textureLod(normals, uv, 0.0).xyz * 2.0 - 1.0);
    vec3 direct = SUN * max(dot(normal, frame.sun), 0.0) * textureLod(sunlight, uv, 0.0).r;
    vec3 ambient = mix(vec3(0.16, 0.18, 0.1), vec3(0.3, 0.4, 0.6), normal.y * 0.5 + 0.5);
    float gloss = 0.25 * pow(max(dot(normal, normalize(frame.sun - ray)), 0.0), 60.0);
    ambient *= textureLod(skylight, uv, 0.0).r;
    vec3 light = textureLod(albedos, uv, 0.0).rgb * (direct + ambient) + direct * gloss;

    float range = distance(world_at(uv, depth), frame.eye) / 110.0;
    color = vec4(mix(sky, light, exp(-range * range)), 1.0);
}
