// Reinhard's curve with a white point, on each channel.
vec3 reinhard(vec3 rgb, float white) {
    vec3 light = clamp(rgb, 0.0, white);
    return light * (1.0 + light / (white * white)) / (1.0 + light);
}
