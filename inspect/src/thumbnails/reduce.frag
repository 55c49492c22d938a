// Sums up all the texels under each pixel of a thumbnail, so that a single NaN cannot slip between samples.
// SAMPLER is the source's type, and its kind is FLAT, MULTISAMPLED or VOLUME.

uniform SAMPLER source;
// The source's width and height, and its samples or slices.
uniform ivec3 extent;
uniform ivec2 thumbnail;
// How many channels hold colour.
uniform int colors;

layout(location = 0) out vec4 mean;
// How many texels have a NaN and an infinity, and the least and greatest finite colour value.
layout(location = 1) out vec4 findings;

const float GREATEST = 3.402823e38;
const uint INFINITY_BITS = 0x7f800000u;

vec4 fetch(ivec3 at) {
#if defined(VOLUME)
    return vec4(texelFetch(source, at, 0));
#else
    // The last argument is the sample, or else mip level 0.
    return vec4(texelFetch(source, at.xy, at.z));
#endif
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec2 start = pixel * extent.xy / thumbnail;
    ivec2 size = (pixel + 1) * extent.xy / thumbnail - start;
    bvec4 is_color = lessThan(ivec4(0, 1, 2, 3), ivec4(colors));
    int area = size.x * size.y;

    mean = vec4(0.0);
    findings = vec4(0.0, 0.0, GREATEST, -GREATEST);
    for (int index = 0; index < area * extent.z; index++) {
        int plane = index / area;
        int within = index - plane * area;
        vec4 texel = fetch(ivec3(start + ivec2(within % size.x, within / size.x), plane));
        // Compilers may assume that isnan() is false, but they leave bits alone.
        uvec4 magnitude = floatBitsToUint(texel) & 0x7fffffffu;
        findings.x += float(any(greaterThan(magnitude, uvec4(INFINITY_BITS))));
        findings.y += float(any(equal(magnitude, uvec4(INFINITY_BITS))));

        bvec4 counts = bvec4(uvec4(is_color) & uvec4(lessThan(magnitude, uvec4(INFINITY_BITS))));
        vec4 low = mix(vec4(GREATEST), texel, counts);
        vec4 high = mix(vec4(-GREATEST), texel, counts);
        findings.z = min(min(findings.z, low.r), min(low.g, low.b));
        findings.w = max(max(findings.w, high.r), max(high.g, high.b));
#if defined(VOLUME)
        float share = float(plane == extent.z / 2) / float(area);
#else
        float share = 1.0 / float(area * extent.z);
#endif
        mean += share * mix(vec4(0.0), texel, counts);
    }
}
