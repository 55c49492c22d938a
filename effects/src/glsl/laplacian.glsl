// By how much a pixel's four neighbours exceed it, in sum.
vec3 laplacian(sampler2D picture, vec2 place, vec2 pixel) {
    vec3 sum = texture(picture, place + vec2(pixel.x, 0.0)).rgb + texture(picture, place - vec2(pixel.x, 0.0)).rgb;
    sum += texture(picture, place + vec2(0.0, pixel.y)).rgb + texture(picture, place - vec2(0.0, pixel.y)).rgb;
    return sum - 4.0 * texture(picture, place).rgb;
}
