#pragma once

vec3 encode_srgb(vec3 light) {
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
}

// An S-curve in stops. Bright colours bleed into the other channels first, and so burn out to white.
vec3 film(vec3 light) {
    vec3 steep = pow(mix(light, vec3(dot(light, vec3(1.0 / 3.0))), 0.03) + 1e-6, vec3(1.45));
    return steep / (steep + 0.62);
}
