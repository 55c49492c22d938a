#version 450

uniform SAMPLER source;
// Counts only for a multisampled source.
uniform int sampleIndex;
out TEXEL result;

void main() {
    result = texelFetch(source, ivec2(gl_FragCoord.xy), sampleIndex);
}
