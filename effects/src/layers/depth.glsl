// How a slice stores distances: depth = x + y / distance - z * log2(distance). In w is the depth that it is cleared to.
uniform vec4 slice_depth;

float slice_depth_at(float inverse_distance) {
    return slice_depth.x + slice_depth.y * inverse_distance + slice_depth.z * log2(inverse_distance);
}

float slice_distance_at(float depth) {
    float offset = depth - slice_depth.x;
    return slice_depth.z == 0.0 ? slice_depth.y / offset : exp2(-offset / slice_depth.z);
}
