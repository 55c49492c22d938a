#version 450

// Only one sample gets a depth from each draw.

uniform int sampleIndex;
uniform float depth;

void main() {
    gl_SampleMask[0] = 1 << sampleIndex;
    gl_FragDepth = depth;
}
