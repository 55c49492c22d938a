// Every sampler1D becomes a sampler2D of height 1. These overloads take its coordinates.

#define LOOKUPS(texel, flat_sampler) \
    texel texture(flat_sampler s, float x) { return texture(s, vec2(x, 0.5)); } \
    texel textureProj(flat_sampler s, vec2 p) { return texture(s, vec2(p.x / p.y, 0.5)); } \
    texel textureLod(flat_sampler s, float x, float lod) { return textureLod(s, vec2(x, 0.5), lod); } \
    texel textureProjLod(flat_sampler s, vec2 p, float lod) { return textureLod(s, vec2(p.x / p.y, 0.5), lod); } \
    texel texelFetch(flat_sampler s, int x, int lod) { return texelFetch(s, ivec2(x, 0), lod); } \
    texel textureGrad(flat_sampler s, float x, float dx, float dy) { \
        return textureGrad(s, vec2(x, 0.5), vec2(dx, 0.0), vec2(dy, 0.0)); \
    }

LOOKUPS(vec4, sampler2D)
LOOKUPS(ivec4, isampler2D)
LOOKUPS(uvec4, usampler2D)

#if FRAGMENT
vec4 texture(sampler2D s, float x, float bias) { return texture(s, vec2(x, 0.5), bias); }
vec4 textureProj(sampler2D s, vec2 p, float bias) { return texture(s, vec2(p.x / p.y, 0.5), bias); }
#endif
