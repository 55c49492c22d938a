#version 450

#if HAS_MESHES
layout(location = 0) in vec2 position;
layout(location = 1) in uint number;

flat out uint instance;
#endif

void main() {
#if HAS_MESHES
    instance = number;
#else
    vec2 position = vec2(gl_VertexIndex << 1 & 2, gl_VertexIndex & 2) * 2.0 - 1.0;
#endif
    // The far plane has depth 1 whichever range clip depth has.
    gl_Position = vec4(position, 1.0, 1.0);
}
