#pragma once

// The shares of red and blue in luma.
#define BT601 vec2(0.299, 0.114)
#define BT709 vec2(0.2126, 0.0722)

// In 255ths: the level of black, and how many levels luma and chroma span.
#define LIMITED vec3(16.0, 219.0, 224.0)
#define FULL vec3(0.0, 255.0, 255.0)

vec3 yuv_to_rgb(vec3 yuv, vec2 shares, vec3 range) {
    float luma = (yuv.x * 255.0 - range.x) / range.y;
    vec2 red_blue = luma + 2.0 * (1.0 - shares) * (yuv.zy * 255.0 - 128.0) / range.z;
    float green = (luma - dot(shares, red_blue)) / (1.0 - shares.x - shares.y);
    return clamp(vec3(red_blue.x, green, red_blue.y), 0.0, 1.0);
}

vec3 rgb_to_yuv(vec3 rgb, vec2 shares, vec3 range) {
    float luma = dot(rgb, vec3(shares.x, 1.0 - shares.x - shares.y, shares.y));
    vec2 chroma = (rgb.br - luma) / (2.0 * (1.0 - shares.yx));
    return vec3(range.x + luma * range.y, 128.0 + chroma * range.z) / 255.0;
}
