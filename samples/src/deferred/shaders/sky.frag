#version 450
#include "atmosphere.glsl"
#include "noise.glsl"

in vec2 uv;
out vec4 color;

vec3 add_clouds(vec3 sky, vec3 direction) {
    vec2 overhead = direction.xz / (max(direction.y, 0.0) + 0.12) * vec2(0.9, 1.5) + vec2(0.02 * frame.time + 3.0, 0.0);
    float density = fractal_noise(overhead);
    // A cloud is bright where it thins out towards the sun.
    float rim = clamp(0.45 + 4.0 * (density - fractal_noise(overhead + 0.25 * frame.sun_direction.xz)), 0.0, 1.0);
    float sunward = dot(direction, frame.sun_direction) * 0.5 + 0.5;
    vec3 cloud = mix(vec3(0.26, 0.21, 0.34), vec3(1.9, 0.95, 0.55) * (0.3 + sunward), rim * rim);
    return mix(sky, cloud, 0.85 * smoothstep(0.5, 0.75, density) * smoothstep(0.02, 0.16, direction.y));
}

vec3 add_hills(vec3 sky, vec3 direction) {
    vec2 bearing = normalize(direction.xz);
    vec3 color = sky;
    for (float ridge = 0.0; ridge < 2.0; ridge++) {
        float crest = (fractal_noise(bearing * (5.0 + 2.0 * ridge) + 11.0 * ridge) - 0.15) * (0.13 - 0.06 * ridge);
        // Their feet are lost in the same haze as the floor's far edge.
        float solidity = smoothstep(0.0, 0.04 - 0.015 * ridge, direction.y) * (0.5 + 0.2 * ridge);
        color = mix(color, vec3(0.20, 0.15, 0.26), solidity * smoothstep(0.0, 0.0015, crest - direction.y));
    }
    return color;
}

void main() {
    vec3 direction = normalize(world_at(uv, 0.01) - frame.eye);
    vec3 disc = frame.sun_color * 8.0 * smoothstep(0.9996, 0.9998, dot(direction, frame.sun_direction));
    color = vec4(add_hills(add_clouds(clear_sky(direction) + disc, direction), direction), 1.0);
}
