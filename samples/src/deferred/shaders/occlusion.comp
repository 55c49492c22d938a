#version 450
#include "constants.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

uniform sampler2D pyramid;
uniform sampler2D normals;
layout(r8) writeonly uniform image2D target;

const int SAMPLES = 12;
const float RADIUS = 0.8;
const float GOLDEN_ANGLE = 2.3999632;

vec3 world_at_texel(ivec2 texel, int level) {
    ivec2 within = clamp(texel >> level, ivec2(0), max(imageSize(target) >> level, 1) - 1);
    vec2 uv = (vec2(within) + 0.5) * float(2 << level) / frame.screen_size;
    return world_at(uv, texelFetch(pyramid, within, level).r);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(target);
    if (any(greaterThanEqual(texel, size))) {
        return;
    }
    vec3 centre = world_at_texel(texel, 0);
    vec3 normal = texelFetch(normals, texel * 2, 0).xyz;
    float reach = RADIUS * frame.focal_length * float(size.y) / distance_at(texelFetch(pyramid, texel, 0).r);
    // Each texel of a 4 by 4 block turns the spiral differently, and the blur averages them.
    float phase = float(((texel.x & 3) * 4 + (texel.y & 3)) * 7 % 16) / 16.0;
    int last_level = textureQueryLevels(pyramid) - 1;

    float blocked = 0.0;
    for (int index = 0; index < SAMPLES; index++) {
        float along = reach * (float(index) + phase + 0.5) / float(SAMPLES + 1);
        float angle = float(index) * GOLDEN_ANGLE + phase * 2.0 * PI;
        ivec2 step = ivec2(round(along * vec2(cos(angle), sin(angle))));
        vec3 offset = world_at_texel(texel + step, clamp(findMSB(int(along)) - 3, 0, last_level)) - centre;
        float range = length(offset) + 0.02;
        blocked += max(dot(offset, normal) / range - 0.12, 0.0) * (1.0 - smoothstep(0.6, 1.5, range / RADIUS));
    }
    imageStore(target, texel, vec4(exp(-6.0 * blocked / float(SAMPLES))));
}
