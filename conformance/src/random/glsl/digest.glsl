// Hashes a position with some of every mip level and layer of one source. Integers keep it exact on any device.

uniform uint salt;
// The source's width, height, layers or slices, and mip levels.
uniform ivec4 extent;

#if defined(FROM_FLAT)
uniform sampler2D source;
#define FETCH(at, size, level) texelFetch(source, at.xy, level)
#elif defined(FROM_ARRAY)
uniform sampler2DArray source;
#define FETCH(at, size, level) texelFetch(source, at, level)
#elif defined(FROM_VOLUME)
uniform sampler3D source;
#define FETCH(at, size, level) texelFetch(source, at, level)
#elif defined(FROM_IMAGE)
layout(rgba8) readonly uniform image2D source;
#define FETCH(at, size, level) imageLoad(source, at.xy)
#elif defined(FROM_CUBE)
uniform samplerCube source;
#define FETCH(at, size, level) textureLod(source, direction(at, size.x), float(level))

vec3 direction(ivec3 at, int side) {
    vec2 p = (vec2(at.xy) + 0.5) / float(side) * 2.0 - 1.0;
    float facing = at.z % 2 == 0 ? 1.0 : -1.0;
    if (at.z < 2) return vec3(facing, -p.y, -facing * p.x);
    if (at.z < 4) return vec3(p.x, facing, facing * p.y);
    return vec3(facing * p.x, -p.y, facing);
}
#elif defined(FROM_UNIFORM)
layout(std140) uniform source { uvec4 quads[16]; };
#define WORD(index) quads[index / 4u][index % 4u]
#elif defined(FROM_STORAGE)
layout(std430) readonly buffer source { uint words[64]; };
#define WORD(index) words[index]
#elif defined(FROM_VERTICES)
flat in uvec4 fetched;
#define WORD(index) fetched[index % 4u]
#endif

uint stir(uint hash, uint word) {
    hash = (hash ^ word) * 0x9e3779b1u;
    return hash ^ (hash >> 15);
}

uint toWord(vec4 texel) {
    uvec4 bytes = uvec4(texel * 255.0 + 0.5);
    return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
}

vec4 toTexel(uint word) {
    return vec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 255u) / 255.0;
}

uint digest(ivec3 position) {
    uint hash = stir(salt, uint(position.x + 256 * position.y + 65536 * position.z));
#if defined(WORD)
    uint index = hash % 64u;
    hash = stir(hash, WORD(index));
#elif defined(FETCH)
    for (int level = 0; level < extent.w; level++) {
        ivec3 size = max(extent.xyz >> level, 1);
#ifndef FROM_VOLUME
        size.z = extent.z;
#endif
        for (int layer = 0; layer < size.z; layer++) {
            ivec3 at = ivec3((position.xy + int(salt & 7u)) % size.xy, layer);
            hash = stir(hash, toWord(FETCH(at, size, level)));
        }
    }
#endif
    return hash;
}
