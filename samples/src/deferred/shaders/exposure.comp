#version 450

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

uniform sampler2D picture;
uniform sampler2D past;
uniform float new_share;
// What the picture's geometric mean is brought to.
uniform float key = 0.36;
layout(r32f) writeonly uniform image2D exposure;

const int SAMPLES = GROUP_SIDE * GROUP_SIDE;
shared float stops[SAMPLES];

void main() {
    vec3 light = textureLod(picture, (vec2(gl_LocalInvocationID.xy) + 0.5) / float(GROUP_SIDE), 0.0).rgb;
    stops[gl_LocalInvocationIndex] = log2(max(dot(light, vec3(0.2126, 0.7152, 0.0722)), 1e-3));
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        float sum = 0.0;
        for (int index = 0; index < SAMPLES; index++) {
            sum += stops[index];
        }
        float wanted = key / exp2(sum / float(SAMPLES));
        imageStore(exposure, ivec2(0), vec4(mix(texelFetch(past, ivec2(0), 0).r, wanted, new_share)));
    }
}
