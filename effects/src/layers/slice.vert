// Clips at the whole view's near plane and nowhere else, so that every slice gets the very same fragments.

uniform vec4 slice_bounds;

void slice_wrapped_main();

void main() {
    slice_wrapped_main();
    gl_Position.z = gl_Position.w - slice_bounds.z;
}
