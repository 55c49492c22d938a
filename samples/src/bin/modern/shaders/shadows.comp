#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_query : require
#include "heap.glsl"
#include "constants.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 3, r32f) writeonly uniform image2D sunlight;
layout(set = 0, binding = 4) uniform accelerationStructureEXT world;
layout(push_constant) uniform Slots {
    uint depths;
    uint normals;
};

// The sun's width, in radians. Each frame aims at another point of it, and the history blends them into soft edges.
const float SUN_SIZE = 0.04;

bool is_blocked(vec3 start, vec3 direction) {
    rayQueryEXT query;
    uint flags = gl_RayFlagsOpaqueEXT | gl_RayFlagsTerminateOnFirstHitEXT;
    rayQueryInitializeEXT(query, world, flags, 0xff, start, 0.0, direction, 100.0);
    while (rayQueryProceedEXT(query)) {
    }
    return rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(sunlight)))) {
        return;
    }
    float depth = texelFetch(heap[depths], pixel, 0).r;
    float share = 1.0;
    if (depth > 0.0) {
        vec3 normal = texelFetch(heap[normals], pixel, 0).xyz * 2.0 - 1.0;
        vec3 place = world_at((vec2(pixel) + 0.5) / frame.size, depth);
        vec3 start = place + normal * 0.002 * distance(place, frame.eye);
        vec3 aim = frame.sun + SUN_SIZE * (random(uvec3(pixel, frame.phase)).xyz - 0.5);
        share = float(!is_blocked(start, normalize(aim)));
    }
    imageStore(sunlight, pixel, vec4(share));
}
