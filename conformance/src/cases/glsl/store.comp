#version 450

layout(local_size_x = 1) in;

layout(FROM) readonly uniform IMAGE source;
layout(TO) writeonly uniform IMAGE target;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(target, at, imageLoad(source, at));
}
