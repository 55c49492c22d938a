#version 450
#include "shading.glsl"

uniform sampler2D albedos;
uniform sampler2D normals;
uniform sampler2D depths;
uniform sampler2D occlusion;
uniform sampler2DArrayShadow shadows;

in vec2 uv;
out vec4 color;

// The share of the sun that reaches a surface at this distance along the view.
float sunshine(Surface surface, float range) {
    int cascade = int(dot(step(frame.cascade_ends, vec4(range)), vec4(1.0)));
    if (cascade >= CASCADES) {
        return 1.0;
    }
    // Lifting the point off its surface keeps the filter's outer taps from shadowing it.
    vec3 lifted = surface.position + surface.normal * 1.5 * frame.cascade_texels[cascade];
    vec3 point = (frame.world_to_shadow[cascade] * vec4(lifted, 1.0)).xyz;
    vec2 texel = 1.0 / vec2(textureSize(shadows, 0).xy);
    float sum = 0.0;
    for (int tap = 0; tap < 9; tap++) {
        vec2 place = point.xy * 0.5 + 0.5 + vec2(tap % 3 - 1, tap / 3 - 1) * texel;
        sum += texture(shadows, vec4(place, cascade, point.z));
    }
    return sum / 9.0;
}

void main() {
    float depth = texture(depths, uv).r;
    Surface surface = surface_from(world_at(uv, depth), texture(albedos, uv), texture(normals, uv));
    float openness = texture(occlusion, uv).r;

    vec3 sun = frame.sun_color * response(surface, frame.sun_direction) * sunshine(surface, distance_at(depth));
    vec3 mirrored = surroundings(reflect(-surface.to_eye, surface.normal), surface.roughness) * mirroring(surface);
    vec3 ambient = surroundings(surface.normal, 1.0) * surface.diffuse + mirrored;
    vec3 light = sun + lamp_light(surface) + ambient * openness;

    color = vec4(mix(clear_sky(-surface.to_eye), light, clearness(distance(frame.eye, surface.position))), 1.0);
}
