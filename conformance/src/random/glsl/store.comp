#version 450
#include "digest.glsl"

layout(local_size_x = 4, local_size_y = 4) in;

// How far the target reaches along each axis. A buffer is one row of words.
uniform ivec3 reach;

#ifdef MODIFIES
#define ACCESS restrict
#else
#define ACCESS writeonly
#endif

#if defined(TO_FLAT)
layout(rgba8) ACCESS uniform image2D target;
#define PLACE at.xy
#elif defined(TO_ARRAY)
layout(rgba8) ACCESS uniform image2DArray target;
#define PLACE at
#elif defined(TO_VOLUME)
layout(rgba8) ACCESS uniform image3D target;
#define PLACE at
#else
layout(std430) ACCESS buffer target { uint results[]; };
#endif

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(at, reach))) return;
    uint hash = digest(at);
#ifdef PLACE
#ifdef MODIFIES
    hash = stir(hash, toWord(imageLoad(target, PLACE)));
#endif
    imageStore(target, PLACE, toTexel(hash));
#else
#ifdef MODIFIES
    hash = stir(hash, results[at.x]);
#endif
    results[at.x] = hash;
#endif
}
