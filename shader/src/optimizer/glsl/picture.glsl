// The only ways in which a filter's dispatch reads and writes pictures.

uniform sampler2D source;
layout(FORMAT) uniform writeonly image2D target;
uniform ivec2 size;
uniform vec2 texel_size;

// The source at `origin + offset`, with clamped edges. Calls that share an origin share most of the arithmetic.
vec4 load(ivec2 origin, ivec2 offset) {
#if CLAMPS_BY_SAMPLER
    return textureLod(source, (vec2(origin) + 0.5) * texel_size + vec2(offset) * texel_size, 0.0);
#else
    return texelFetch(source, clamp(origin + offset, ivec2(0), size - 1), 0);
#endif
}

// Both APIs drop a store beyond the edge. A branch around it would keep a GPU from overlapping the stores.
void store(ivec2 at, vec4 color) {
    imageStore(target, at, color);
}
