#include "slow.glsl"

uniform sampler2D first;
uniform sampler2D second;
uniform ivec2 size;

uvec4 bytesAt(sampler2D source, ivec2 at) {
    return uvec4(texelFetch(source, at % textureSize(source, 0), 0) * 255.0 + 0.5);
}

// The first source is read backwards, so the first texels wanted are the last that were written.
vec4 combine(ivec2 at) {
    return slowly(bytesAt(first, size - 1 - at) + 2u * bytesAt(second, at) + 1u);
}
