#version 450

uniform sampler2D source;

out vec4 color;

// Counts as add.comp does.
void main() {
    uint count = uint(round(texelFetch(source, ivec2(gl_FragCoord.xy), 0).r * 255.0)) + uint(STEP);
    color = vec4(float(count % 251u) / 255.0, 0.0, 0.0, 1.0);
}
