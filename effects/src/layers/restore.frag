// Gives a slice the depth of all that was drawn before, in any slice.

#include "depth.glsl"

uniform sampler2D linear;
uniform float far;

void main() {
    float distance = texelFetch(linear, ivec2(gl_FragCoord.xy), 0).r;
    gl_FragDepth = distance >= far ? slice_depth.w : clamp(slice_depth_at(1.0 / distance), 0.0, 1.0);
}
