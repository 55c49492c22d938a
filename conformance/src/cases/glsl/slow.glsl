// Whole 255ths, written late, so that a reader with no barrier before it gets there first.

uniform uint delay;
// Always zero, which the compiler cannot know.
uniform uint zero;

vec4 slowly(uvec4 bytes) {
    uint noise = bytes.x;
    for (uint turn = 0u; turn < delay; turn++) noise = (noise ^ (noise >> 7)) * 0x9e3779b1u + turn;
    return vec4((bytes + (noise & zero)) & 255u) / 255.0;
}
