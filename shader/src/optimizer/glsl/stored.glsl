// What storing a colour in a texture does to it.

const uint EXPONENT = 0x7f800000u;

// The outer clamp keeps the product out of a reader's multiply-add, in which 1 - white would fall below zero.
vec4 as_unorm(vec4 color, vec4 steps) {
    return clamp(roundEven(clamp(color, 0.0, 1.0) * steps) * (1.0 / steps), 0.0, 1.0);
}

vec4 as_half(vec4 color) {
    // No size is negative. Without this zero, which it cannot foresee, NVIDIA's compiler drops the round trip.
    uvec2 halves = uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba)) ^ uint(size.x >> 31);
    return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
}

// A float with a 5-bit exponent, and `steps` values from one power of two to the next.
vec4 as_short_float(vec4 color, vec4 steps) {
    vec4 held = clamp(color, -65536.0 + 32768.0 / steps, 65536.0 - 32768.0 / steps);
    vec4 power = max(uintBitsToFloat(floatBitsToUint(held) & EXPONENT), 1.0 / 16384.0);
    bvec4 is_finite = notEqual(floatBitsToUint(color) & EXPONENT, uvec4(EXPONENT));
    return mix(color, roundEven(held * steps / power) * power / steps, is_finite);
}

// It keeps a NaN, so it tests the bits: drivers turn a comparison of floats into `max`.
vec4 as_unsigned(vec4 color) {
    return mix(color, vec4(0.0), lessThanEqual(floatBitsToUint(color) ^ 0x80000000u, uvec4(EXPONENT)));
}

vec4 to_srgb(vec4 color) {
    vec3 light = clamp(color.rgb, 0.0, 1.0);
    vec3 curved = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
    return vec4(mix(curved, 12.92 * light, lessThan(light, vec3(0.0031308))), color.a);
}

vec4 from_srgb(vec4 color) {
    vec3 curved = pow((color.rgb - 1.0) / 1.055 + 1.0, vec3(2.4));
    return vec4(mix(curved, color.rgb / 12.92, lessThan(color.rgb, vec3(0.04045))), color.a);
}
