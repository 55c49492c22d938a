// For a pass that has no vertex program.

uniform mat4 plain_world_view_projection;
in vec4 vertex;
in vec4 uv0;

#if IS_TRANSFORMED
uniform mat4 plain_uv_transform;
#else
const mat4 plain_uv_transform = mat4(1.0);
#endif

void main() {
    gl_Position = plain_world_view_projection * vertex;
    gl_TexCoord[0] = plain_uv_transform * uv0;
#ifdef IS_LIT
    gl_FrontColor = plain_lighting(vertex);
#else
    gl_FrontColor = vec4(1.0);
#endif
}
