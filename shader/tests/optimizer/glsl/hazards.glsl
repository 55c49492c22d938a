// What the passes of random chains call. Each result lies between 0 and 1, but for that of `wild`.

uniform int steps = 20000;

vec4 look(sampler2D picture, vec2 place) {
    return texture(picture, place);
}

// The last bit of `place` changes all of it.
vec4 hash(vec2 place) {
    uvec2 bits = floatBitsToUint(place) * 0x9e3779b1u;
    return vec4(vec2(bits >> 24) / 255.0, step(0.5, fract(place * vec2(textureSize(source, 0)))));
}

vec4 remainders(ivec2 pixel) {
    return 0.5 + vec4((pixel - 40) % 7, (pixel - 9) % -5) / 14.0;
}

// It is 1 if the loop runs to its end.
float march() {
    float total = 0.0;
    for (int i = 0; i < STEPS; i++) {
        total += min(total + gain + 1.0, 1.0);
    }
    return total / float(STEPS);
}

// Puts NaN, infinities and overflows into some channels of some pixels.
vec4 wild(vec4 color, ivec2 pixel) {
    float zero = floor(gain);
    float values[6] = float[](zero / zero, abs(sqrt(zero - 1.0)), 1.0 / zero, -1.0 / zero, 7e4, -1e30);
    int choice = (pixel.x + 5 * pixel.y) % 11;
    if (choice < 6) {
        color[(pixel.x + pixel.y) % 4] = values[choice];
    }
    return color;
}

// Gives each kind of value that `wild` makes a level of its own.
vec4 tame(vec4 color) {
    uvec4 magnitude = floatBitsToUint(color) & 0x7fffffffu;
    vec4 tamed = mix(color, 0.5 + 0.25 * sign(color), greaterThan(abs(color), vec4(1e3)));
    tamed = mix(tamed, 0.5 + 0.5 * sign(color), equal(magnitude, uvec4(0x7f800000u)));
    return mix(tamed, vec4(0.5), greaterThan(magnitude, uvec4(0x7f800000u)));
}
