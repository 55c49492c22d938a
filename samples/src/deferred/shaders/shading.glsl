#pragma once
#include "atmosphere.glsl"

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 to_eye;
    vec3 diffuse;
    vec3 specular;
    float roughness;
};

Surface surface_from(vec3 position, vec4 albedo, vec4 normal) {
    vec3 specular = mix(vec3(0.045), albedo.rgb, albedo.a);
    vec3 to_eye = normalize(frame.eye - position);
    return Surface(position, normalize(normal.xyz), to_eye, albedo.rgb * (1.0 - albedo.a), specular, normal.w);
}

float grazing(float cosine) {
    return pow(clamp(1.0 - cosine, 0.0, 1.0), 5.0);
}

// The share of a light that leaves towards the eye: Lambert, and GGX microfacets.
vec3 response(Surface surface, vec3 to_light) {
    vec3 halfway = normalize(to_light + surface.to_eye);
    float lit = max(dot(surface.normal, to_light), 0.0);
    float seen = max(dot(surface.normal, surface.to_eye), 1e-3);
    float aligned = clamp(dot(surface.normal, halfway), 0.0, 1.0);
    float width = max(surface.roughness * surface.roughness, 0.02);
    float peak = width / mix(1.0, width * width, aligned * aligned);
    float unmasked = 0.5 / mix(2.0 * lit * seen, lit + seen, width);
    vec3 fresnel = mix(surface.specular, vec3(1.0), grazing(dot(halfway, to_light)));
    return (surface.diffuse + min(peak * peak * unmasked, 200.0) * fresnel) * lit / PI;
}

// The share of the surroundings that a surface mirrors.
vec3 mirroring(Surface surface) {
    vec3 at_edge = max(vec3(1.0 - surface.roughness), surface.specular);
    return mix(surface.specular, at_edge, grazing(dot(surface.normal, surface.to_eye)));
}

vec3 lamp_light(Surface surface) {
    vec3 sum = vec3(0.0);
    for (int index = 0; index < LIGHTS; index++) {
        vec3 offset = frame.light_places[index].xyz - surface.position;
        float range = length(offset);
        float fade = 1.0 - smoothstep(0.4, 1.0, range / frame.light_places[index].w);
        sum += frame.light_colors[index].rgb * response(surface, offset / range) * fade / (range * range + 0.05);
    }
    return sum;
}
