// Random numbers from integer arithmetic alone, so that every driver gives the same ones.

// The finaliser of MurmurHash3: each bit of the input changes half the bits of the output.
uint scramble(uint bits) {
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
    return bits ^ (bits >> 16);
}

// A number between 0 and 1, and never either, for each cell and key.
float random(uvec2 cell, uint key) {
    // A kernel's thread shades a column, whose pixels share the inner part.
    uint bits = scramble(cell.y + scramble(cell.x + scramble(key)));
    return (float(bits >> 9) + 0.5) / 8388608.0;
}

// A number between 0 and 1 that glides from one cell's random number to the next.
float smooth_random(vec2 place, uint key) {
    uvec2 cell = uvec2(ivec2(floor(place)));
    vec2 share = smoothstep(0.0, 1.0, fract(place));
    float above = mix(random(cell, key), random(cell + uvec2(1, 0), key), share.x);
    float below = mix(random(cell + uvec2(0, 1), key), random(cell + uvec2(1, 1), key), share.x);
    return mix(above, below, share.y);
}
