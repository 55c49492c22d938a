// Reads and writes each texel once: the least that any effect must do.

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;

uniform sampler2D source;
layout(FORMAT) writeonly uniform image2D target;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(texel, imageSize(target)))) {
        imageStore(target, texel, texelFetch(source, texel, 0));
    }
}
