// The work that a device is timed on: about as much arithmetic as a few effects, for a draw or a dispatch.
#version 450

vec4 shade(vec2 at) {
    vec4 color = fract(at.xyxy * vec4(0.013, 0.017, 0.019, 0.023));
    for (int i = 0; i < 24; i++) {
        color = color * color.gbar * 0.5 + color.argb * 0.25;
    }
    return color;
}

#ifdef THREADS_X
layout(local_size_x = THREADS_X, local_size_y = THREADS_Y) in;
layout(rgba8) uniform writeonly image2D target;

void main() {
    for (int i = 0; i < RUN; i++) {
        ivec2 at = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, RUN) + ivec2(0, i);
        imageStore(target, at, shade(vec2(at) + 0.5));
    }
}
#else
out vec4 color;

void main() {
    color = shade(gl_FragCoord.xy);
}
#endif
