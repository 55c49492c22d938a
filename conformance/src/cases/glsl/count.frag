#version 450

layout(std430) buffer counts { uint perColumn[]; };
layout(rgba8) writeonly uniform image2D marks;
out vec4 result;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    atomicAdd(perColumn[at.x], uint(at.x));
    imageStore(marks, at, vec4(at, 0.0, 255.0) / 255.0);
    result = vec4(1.0);
}
