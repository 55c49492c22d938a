#version 450

// A fragment or compute shader. glsl.rs defines the names in capitals.

DECLARATIONS

uint level(vec4 texel) {
    return uint(round(texel.r * float(SCALE)));
}

vec4 texel(uint sum) {
    return vec4(float(sum % uint(MODULUS)) / float(SCALE), 0.0, 0.0, 1.0);
}

void main() {
    uint sum = SUM;
    OUTPUTS
}
