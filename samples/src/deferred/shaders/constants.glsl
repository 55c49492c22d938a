#pragma once

layout(std140) uniform Constants {
    mat4 world_to_clip;          // With this frame's jitter
    mat4 clip_to_world;
    mat4 previous_world_to_clip; // With none
    mat4 world_to_shadow[CASCADES];
    vec4 cascade_ends;           // In metres from the camera
    vec4 cascade_texels;         // In metres
    vec4 light_places[LIGHTS];   // With the range in w
    vec4 light_colors[LIGHTS];
    vec3 eye;
    float near;
    vec3 sun_direction;
    float time;
    vec3 sun_color;
    float focal_length;          // In picture heights
    vec2 jitter;                 // In clip space
    vec2 screen_size;
} frame;

const float PI = 3.14159265;

// Depth is reversed, and 0 is infinitely far.
float distance_at(float depth) {
    return frame.near / max(depth, 1e-6);
}

vec3 world_at(vec2 uv, float depth) {
    vec4 point = frame.clip_to_world * vec4(uv * 2.0 - 1.0, max(depth, 1e-5), 1.0);
    return point.xyz / point.w;
}

// How far a point of the screen has moved in uv, jitter aside.
vec2 motion_since(vec4 previous_clip, vec2 uv) {
    return uv - 0.5 * frame.jitter - (previous_clip.xy / previous_clip.w * 0.5 + 0.5);
}
