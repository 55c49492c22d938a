// NaN becomes 0 and infinity the greatest half float, so that one bad pixel cannot spread or stay.
vec4 finite(vec4 value) {
    uvec4 magnitude = floatBitsToUint(value) & 0x7fffffffu;
    vec4 number = mix(value, vec4(0.0), greaterThan(magnitude, uvec4(0x7f800000u)));
    return mix(number, sign(number) * 65504.0, equal(magnitude, uvec4(0x7f800000u)));
}
