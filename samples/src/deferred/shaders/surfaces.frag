#version 450
#include "constants.glsl"
#include "noise.glsl"

in vec3 world;
in vec3 world_normal;
in vec4 world_tangent;
in vec4 previous_clip;
flat in vec3 base_color;
flat in vec3 surface_kind;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec2 motion;

struct Detail {
    vec3 tint;
    vec2 tilt; // Along the tangent and the bitangent
    float roughening;
};

// `footprint` is the size of a pixel, in tiles. What is smaller than that fades to its average.
Detail tiles(vec2 point, vec2 footprint) {
    ivec2 cell = ivec2(floor(point));
    vec2 inside = fract(point) - 0.5;
    vec2 from_edge = 0.5 - abs(inside);
    vec2 sides = sign(inside) * min(from_edge / footprint * 2.0, 1.0) * min(abs(inside) / footprint * 2.0, 1.0);
    vec2 parity = clamp((0.5 - abs(fract(point * 0.5 + 0.25) * 2.0 - 1.0)) / footprint * 2.0, -1.0, 1.0);
    float sharpness = 1.0 - smoothstep(0.2, 0.9, max(footprint.x, footprint.y));
    float is_pale = 0.5 + 0.5 * parity.x * parity.y * sharpness;

    float cloud = fractal_noise(point * 1.6 + 40.0 * random_at(cell));
    float vein = (1.0 - smoothstep(0.0, 0.035, abs(cloud - 0.5))) * sharpness;
    vec3 dark = vec3(0.07, 0.085, 0.11) * (0.6 + cloud) + 0.05 * vein;
    vec3 pale = vec3(0.8 + 0.35 * cloud - 0.16 * vein);

    vec2 joint = (1.0 - smoothstep(vec2(0.0), 0.012 + footprint, from_edge)) * 0.012 / (0.012 + footprint);
    float grout = max(joint.x, joint.y);
    return Detail(mix(dark, pale, is_pale) * (1.0 - 0.8 * grout), 0.25 * joint * sides, 0.5 * grout);
}

Detail stone(vec2 point) {
    float mottle = fractal_noise(point * vec2(2.0, 5.0));
    return Detail(mix(vec3(0.74, 0.70, 0.68), vec3(1.15), mottle), vec2(0.0, 0.2 * (mottle - 0.5)), 0.0);
}

void main() {
    vec3 outward = normalize(world_normal);
    vec3 tangent = normalize(world_tangent.xyz);
    vec3 bitangent = cross(outward, tangent) * world_tangent.w;
    // The tiles lie on the diagonal.
    mat2 turn = mat2(0.7071, 0.7071, -0.7071, 0.7071);
    vec2 on_floor = turn * vec2(world.x, -world.z) / 1.1;
    vec2 footprint = fwidth(on_floor) + 1e-5;

    Detail detail = Detail(vec3(1.0), vec2(0.0), 0.0);
    int pattern = int(surface_kind.z);
    if (pattern == TILES) {
        detail = tiles(on_floor, footprint);
        detail.tilt = detail.tilt * turn;
    } else if (pattern == STONE) {
        detail = stone(vec2(world.x + 0.6 * world.z, world.y + 0.3 * world.z));
    }

    vec3 tilted = normalize(outward + detail.tilt.x * tangent + detail.tilt.y * bitangent);
    albedo = vec4(base_color * detail.tint, surface_kind.y);
    normal = vec4(tilted, surface_kind.x + detail.roughening);
    motion = motion_since(previous_clip, gl_FragCoord.xy / frame.screen_size);
}
