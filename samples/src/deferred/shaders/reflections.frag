#version 450
#include "shading.glsl"

uniform sampler2D albedos;
uniform sampler2D normals;
uniform sampler2D depths;
uniform sampler2D occlusion;
uniform sampler2D lit;

in vec2 uv;
out vec4 color;

const int STEPS = 40;
const int REFINEMENTS = 6;
const float REACH = 24.0;
const float MAX_ROUGHNESS = 0.3;

// A point's uv and depth, which both run straight along a ray.
vec3 on_screen(vec3 point) {
    vec4 clip = frame.world_to_clip * vec4(point, 1.0);
    return vec3(clip.xy / clip.w * 0.5 + 0.5, clip.z / clip.w);
}

float metres_behind_scene(vec3 point) {
    return distance_at(point.z) - distance_at(textureLod(depths, point.xy, 0.0).r);
}

// Gives the light that the ray meets, and in alpha how far to trust it.
vec4 trace(vec3 origin, vec3 ray) {
    // The ray must end in front of the camera.
    float approach = -(frame.world_to_clip * vec4(ray, 0.0)).w;
    vec3 start = on_screen(origin);
    vec3 path = on_screen(origin + ray * min(REACH, 0.7 * distance_at(start.z) / max(approach, 1e-3))) - start;
    vec2 to_border = abs(step(0.0, path.xy) - start.xy) / max(abs(path.xy), 1e-6);
    path *= min(1.0, min(to_border.x, to_border.y)) / float(STEPS);

    bool was_behind = false;
    for (int index = 1; index <= STEPS; index++) {
        vec3 point = start + path * float(index);
        bool is_behind = metres_behind_scene(point) > 0.0;
        if (is_behind && !was_behind) {
            vec3 stride = path;
            for (int halving = 0; halving < REFINEMENTS; halving++) {
                stride *= 0.5;
                point -= metres_behind_scene(point - stride) > 0.0 ? stride : vec3(0.0);
            }
            // A ray that is still far behind has passed an object, not met it.
            float trust = 1.0 - smoothstep(0.15, 0.4, metres_behind_scene(point));
            if (trust > 0.0) {
                vec2 inside = smoothstep(0.0, 0.03, 0.5 - abs(point.xy - 0.5));
                return vec4(min(textureLod(lit, point.xy, 0.0).rgb, 6.0), trust * inside.x * inside.y);
            }
        }
        was_behind = is_behind;
    }
    return vec4(0.0);
}

void main() {
    color = textureLod(lit, uv, 0.0);
    float depth = textureLod(depths, uv, 0.0).r;
    vec4 normal = textureLod(normals, uv, 0.0);
    if (depth == 0.0 || normal.w >= MAX_ROUGHNESS) {
        return;
    }
    Surface surface = surface_from(world_at(uv, depth), textureLod(albedos, uv, 0.0), normal);
    vec3 ray = reflect(-surface.to_eye, surface.normal);
    vec4 hit = trace(surface.position + surface.normal * 0.003 * distance_at(depth), ray);

    vec3 replaced = surroundings(ray, surface.roughness) * textureLod(occlusion, uv, 0.0).r;
    float polish = 1.0 - smoothstep(0.2, MAX_ROUGHNESS, surface.roughness);
    float share = hit.a * polish * clearness(distance(frame.eye, surface.position));
    color.rgb = max(color.rgb + (hit.rgb - replaced) * mirroring(surface) * share, 0.0);
}
