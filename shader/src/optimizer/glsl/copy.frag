// Fills a target that is no storage image from one that is.
#version 330

#include "range.glsl"

uniform sampler2D source;

out vec4 color;

void main() {
    color = TARGET_RANGE(texelFetch(source, ivec2(gl_FragCoord.xy), 0));
}
