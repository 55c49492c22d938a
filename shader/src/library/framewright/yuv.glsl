#pragma once

// The shares of red and blue in luma.
#define BT601 vec2(0.299, 0.114)
#define BT709 vec2(0.2126, 0.0722)

// In 255ths: the level of black, and how many levels luma and chroma span.
#define LIMITED vec3(16.0, 219.0, 224.0)
#define FULL vec3(0.0, 255.0, 255.0)

// Both build their matrix from constants, so that a driver folds it.

vec3 yuv_to_rgb(vec3 yuv, vec2 shares, vec3 range) {
    vec2 red_blue = 2.0 * (1.0 - shares) * 255.0 / range.z;
    vec2 green = -shares * red_blue / (1.0 - shares.x - shares.y);
    mat3 to_rgb = mat3(vec3(255.0 / range.y), vec3(0.0, green.y, red_blue.y), vec3(red_blue.x, green.x, 0.0));
    return clamp(to_rgb * (yuv - vec3(range.x, 128.0, 128.0) / 255.0), 0.0, 1.0);
}

vec3 rgb_to_yuv(vec3 rgb, vec2 shares, vec3 range) {
    vec3 luma = vec3(shares.x, 1.0 - shares.x - shares.y, shares.y);
    vec3 blue = (vec3(0.0, 0.0, 1.0) - luma) / (2.0 * (1.0 - shares.y));
    vec3 red = (vec3(1.0, 0.0, 0.0) - luma) / (2.0 * (1.0 - shares.x));
    return rgb * (mat3(luma * range.y, blue * range.z, red * range.z) / 255.0) + vec3(range.x, 128.0, 128.0) / 255.0;
}
