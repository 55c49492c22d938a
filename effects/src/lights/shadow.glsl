// Reads the shadow map of any kind of light.

// Nine filtered lookups: a tent four texels wide. What lies beyond the far plane compares as if it lay on it.
float shadow_filtered(sampler2DShadow map, vec3 place) {
    vec2 texel = 1.0 / vec2(textureSize(map, 0));
    float sum = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            sum += textureLod(map, vec3(place.xy + vec2(x, y) * texel, min(place.z, 1.0)), 0.0);
        }
    }
    return sum / 9.0;
}

// Where a point lies in a map of six faces. `from_light` reaches 1 at their far planes.
vec3 shadow_place_in_faces(vec3 from_light, ivec2 size) {
    vec3 reach = abs(from_light);
    float distance = max(reach.x, max(reach.y, reach.z));
    // The face, and the point as that face sees it: to the right, and down.
    int face;
    vec2 seen;
    if (distance == reach.x) {
        face = from_light.x > 0.0 ? 0 : 1;
        seen = vec2(from_light.z * sign(from_light.x), -from_light.y);
    } else if (distance == reach.y) {
        face = from_light.y > 0.0 ? 2 : 3;
        seen = vec2(from_light.x, -from_light.z * sign(from_light.y));
    } else {
        face = from_light.z < 0.0 ? 4 : 5;
        seen = vec2(-from_light.x * sign(from_light.z), -from_light.y);
    }
    vec2 tile = vec2(size / ivec2(3, 2));
    vec2 texels = (vec2(face % 3, face / 3) + 0.5) * tile + seen / distance * (0.5 * tile - GUARD_TEXELS);
    return vec3(texels / vec2(size), (1.0 - NEAR_SHARE / distance) / (1.0 - NEAR_SHARE));
}

// How much of a light reaches a point, from 0 to 1. `matrix` is the automatic value texture_viewproj_matrix and
// `light` is light_position. The position and the surface's own unit normal are in world space.
float shadow_visibility(sampler2DShadow map, mat4 matrix, vec4 light, vec3 position, vec3 normal) {
    // The filter compares neighbouring texels with one depth, so look from this many texels off the surface.
    const float LIFT = 1.5;
    ivec2 size = textureSize(map, 0);
    mat4 rows = transpose(matrix);
    if (light.w != 0.0 && rows[3].xyz == vec3(0.0)) {
        vec3 reach = abs(position - light.xyz);
        float texel = max(reach.x, max(reach.y, reach.z)) / (0.5 * float(size.x / 3) - GUARD_TEXELS);
        vec3 from_light = (matrix * vec4(position + normal * texel * LIFT, 1.0)).xyz;
        return shadow_filtered(map, shadow_place_in_faces(from_light, size));
    }
    float texel = dot(rows[3], vec4(position, 1.0)) / (length(rows[0].xyz - 0.5 * rows[3].xyz) * float(size.x));
    vec4 place = matrix * vec4(position + normal * texel * LIFT, 1.0);
    return place.w > 0.0 ? shadow_filtered(map, place.xyz / place.w) : 1.0;
}
