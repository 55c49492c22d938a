#version 450
#include "digest.glsl"

// Leaves about half of the texels as they were.
uniform bool sparse;

#if COLORS > 0
layout(location = 0) out vec4 first;
#endif
#if COLORS > 1
layout(location = 1) out vec4 second;
#endif

void main() {
    uint hash = digest(ivec3(gl_FragCoord.xy, 0));
    uint choice = stir(hash, 2u);
    if (sparse && (choice & 256u) != 0u) discard;
    gl_FragDepth = float(choice & 255u) / 256.0;
#if COLORS > 0
    first = toTexel(hash);
#endif
#if COLORS > 1
    second = toTexel(stir(hash, 1u));
#endif
}
