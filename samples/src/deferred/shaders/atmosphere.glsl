#pragma once
#include "constants.glsl"

// The sky with no clouds and no disc of the sun.
vec3 clear_sky(vec3 direction) {
    float height = max(direction.y, 0.0);
    float sunward = dot(direction, frame.sun_direction) * 0.5 + 0.5;
    vec3 horizon = mix(vec3(0.62, 0.34, 0.36), vec3(2.3, 0.95, 0.28), sunward * sunward * sqrt(max(sunward, 0.0)));
    vec3 above = mix(vec3(0.035, 0.10, 0.32), vec3(0.13, 0.29, 0.62), exp(-height * 3.0));
    return mix(above, horizon, exp(-height * 8.0)) + frame.sun_color * 0.16 * pow(max(sunward, 0.0), 12.0);
}

// The light that arrives from around a direction. A rough surface gathers it from a wider cone.
vec3 surroundings(vec3 direction, float roughness) {
    float spread = roughness * roughness;
    vec3 sky = clear_sky(normalize(vec3(direction.x, max(direction.y, 0.0) + 0.2 * spread + 1e-3, direction.z)));
    sky = mix(sky, vec3(0.06, 0.18, 0.42), 0.6 * spread);
    // Sunlit clouds warm the light from above.
    sky += vec3(0.2, 0.1, 0.05) * smoothstep(0.1, 0.35, roughness);
    vec3 ground = vec3(0.26, 0.18, 0.14);
    return mix(ground, sky, smoothstep(-0.03 - spread, 0.03 + spread, direction.y));
}

// How much of a surface's light gets through the haze.
float clearness(float range) {
    return exp(-0.016 * max(range - 12.0, 0.0));
}
