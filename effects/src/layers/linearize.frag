// Writes the distance of what one slice drew, and leaves the rest to the slices behind it.

#include "depth.glsl"

uniform SAMPLER depth;
uniform float far;
out float linear;

void main() {
    float stored = texelFetch(depth, ivec2(gl_FragCoord.xy), 0).r;
    // At the near end lies only what an earlier request drew into a nearer slice.
    if (stored == 0.0 || stored == 1.0) {
        discard;
    }
    linear = min(slice_distance_at(stored), far);
}
