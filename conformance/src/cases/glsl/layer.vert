#version 450
#if IS_MULTIVIEW
#extension GL_EXT_multiview : require
#else
#extension GL_ARB_shader_viewport_layer_array : require
#endif

flat out vec4 shade;

// The left half of a layer, as a strip.
void main() {
#if IS_MULTIVIEW
    int layer = gl_ViewIndex;
#else
    int layer = gl_InstanceIndex;
    gl_Layer = layer;
#endif
    shade = vec4(0.2 * float(layer), 0.0, 0.0, 1.0);
    gl_Position = vec4(float(gl_VertexIndex >> 1) - 1.0, float(gl_VertexIndex & 1) * 2.0 - 1.0, 0.5, 1.0);
}
