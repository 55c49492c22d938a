layout(set = 0, binding = 0, std140) uniform Constants {
    // With the jitter.
    mat4 world_to_clip;
    mat4 clip_to_world;
    // Without it.
    mat4 previous_world_to_clip;
    vec3 eye;
    float time;
    vec3 sun;
    float previous_time;
    vec2 size;
    vec2 jitter;
    float new_share;
    uint phase;
} frame;

const float TAU = 6.2831853;

// Depth is reversed, and 0 is infinitely far.
vec3 world_at(vec2 uv, float depth) {
    vec4 place = frame.clip_to_world * vec4(uv * 2.0 - 1.0, depth, 1.0);
    return place.xyz / place.w;
}

bool is_in_view(vec3 center, float radius) {
    mat4 rows = transpose(frame.world_to_clip);
    for (int side = 0; side < 4; side++) {
        vec4 plane = rows[3] + rows[side / 2] * (side % 2 == 0 ? 1.0 : -1.0);
        if (dot(plane, vec4(center, 1.0)) < -radius * length(plane.xyz)) {
            return false;
        }
    }
    return true;
}

// How far the point at a pixel has moved on the screen since the last frame, in uv.
vec2 motion_since(vec4 previous_clip, vec2 pixel) {
    vec2 now = pixel / frame.size * 2.0 - 1.0 - frame.jitter;
    return 0.5 * (now - previous_clip.xy / previous_clip.w);
}

// Four numbers from 0 to 1.
vec4 random(uvec3 seed) {
    uint state = seed.x * 0x9e3779b1u ^ seed.y * 0x85ebca77u ^ seed.z * 0xc2b2ae3du;
    state = (state ^ state >> 15) * 0x2c1b3c6du;
    state = (state ^ state >> 13) * 0x297a2d39u;
    return unpackUnorm4x8(state ^ state >> 16);
}
