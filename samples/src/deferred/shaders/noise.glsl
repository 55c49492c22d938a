#pragma once

// Integer arithmetic gives the same value, from 0 to 1, on every driver.
float random_at(ivec2 cell) {
    uint bits = uint(cell.x) * 0x9E3779B1u + uint(cell.y) * 0x85EBCA77u;
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6Du;
    bits = (bits ^ (bits >> 13)) * 0x297A2D39u;
    return float(bits >> 8) / 16777216.0;
}

float smooth_noise(vec2 point) {
    ivec2 cell = ivec2(floor(point));
    vec2 share = smoothstep(0.0, 1.0, fract(point));
    float low = mix(random_at(cell), random_at(cell + ivec2(1, 0)), share.x);
    float high = mix(random_at(cell + ivec2(0, 1)), random_at(cell + ivec2(1, 1)), share.x);
    return mix(low, high, share.y);
}

float fractal_noise(vec2 point) {
    float sum = 0.0;
    for (float weight = 0.516; weight > 0.03; weight *= 0.5) {
        sum += weight * smooth_noise(point);
        point = mat2(1.7, 1.1, -1.1, 1.7) * point + 7.3;
    }
    return sum;
}
