#version 460
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 1) uniform sampler2D depths;
layout(set = 0, binding = 2) uniform sampler2D normals;
layout(set = 0, binding = 3, r32f) writeonly uniform image2D skylight;

const int TAPS = 6;
// In metres.
const float REACH = 0.6;

// How much of the sky is hidden by the surfaces on a spiral around a point.
float hidden_at(vec2 uv, vec3 place, vec3 normal, float turn) {
    vec2 radius = vec2(frame.size.y / frame.size.x, 1.0) * REACH / distance(place, frame.eye);
    float hidden = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        float angle = TAU * (turn + 0.382 * tap);
        vec2 near = uv + radius * vec2(cos(angle), sin(angle)) * (tap + 1.0) / TAPS;
        vec2 texel = clamp(floor(near * frame.size), vec2(0.0), frame.size - 1.0);
        float depth = texelFetch(depths, ivec2(texel), 0).r;
        if (depth > 0.0) {
            vec3 offset = world_at((texel + 0.5) / frame.size, depth) - place;
            float span = length(offset) + 0.01;
            hidden += max(dot(offset, normal) / span - 0.1, 0.0) * (1.0 - smoothstep(REACH, 2.0 * REACH, span));
        }
    }
    return hidden / TAPS;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(skylight)))) {
        return;
    }
    float depth = texelFetch(depths, pixel, 0).r;
    float hidden = 0.0;
    if (depth > 0.0) {
        vec2 uv = (vec2(pixel) + 0.5) / frame.size;
        vec3 normal = texelFetch(normals, pixel, 0).xyz * 2.0 - 1.0;
        hidden = hidden_at(uv, world_at(uv, depth), normal, random(uvec3(pixel, frame.phase)).w);
    }
    imageStore(skylight, pixel, vec4(max(1.0 - 1.8 * hidden, 0.0)));
}
