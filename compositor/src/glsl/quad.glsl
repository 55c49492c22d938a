// The attributes of a full-screen quad: a strip of top left, bottom left, top right and bottom right.

vec4 compositor_quad_uv() {
    return vec4(gl_VertexID >> 1, gl_VertexID & 1, 0.0, 1.0);
}

vec4 compositor_quad_position() {
    return vec4(compositor_quad_uv().xy * vec2(2.0, -2.0) + vec2(-1.0, 1.0), -1.0, 1.0);
}

#if HAS_FAR_CORNERS
uniform vec3 compositor_far_corners[4];

vec4 compositor_quad_normal() {
    return vec4(compositor_far_corners[gl_VertexID], 1.0);
}
#else
vec4 compositor_quad_normal() {
    return vec4(0.0, 0.0, 1.0, 1.0);
}
#endif
