// Keeps the fragments that belong to the slice, and gives them its depth.

// One over the slice's near and far distances, and the whole view's near distance.
uniform vec4 slice_bounds;

void slice_wrapped_main();

void main() {
    // First, since the shader's derivatives need the neighbours that are dropped.
    slice_wrapped_main();
    if (gl_FragCoord.w > slice_bounds.x || gl_FragCoord.w <= slice_bounds.y) {
        discard;
    }
    // What rounds to the far end must still pass a strict test against the cleared buffer.
    gl_FragDepth = clamp(slice_depth_at(gl_FragCoord.w), 0.0, 0.9999998);
}
