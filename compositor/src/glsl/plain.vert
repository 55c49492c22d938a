// For a pass that has no vertex program.

uniform mat4 plain_world_view_projection;
in vec4 vertex;

// Each texture unit has a set of coordinates, and perhaps a transform.
DECLARE_COORDINATES

void main() {
    gl_Position = plain_world_view_projection * vertex;
    PASS_ON_COORDINATES
#ifdef IS_LIT
    gl_FrontColor = plain_lighting(vertex);
#else
    gl_FrontColor = vec4(1.0);
#endif
}
