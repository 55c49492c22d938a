/*
///{{Slot = Places each instance by the rows of its own affine transform
Input  { vec4 position : POSITION; vec3 normal : NORMAL; vec4 tangent : TANGENT; }
Output { vec4 position : POSITION; vec3 normal : NORMAL; vec4 tangent : TANGENT; }
///}}
*/
///{{Declaration
#include "framewright/normals.glsl"

in vec4 instance_row0;
in vec4 instance_row1;
in vec4 instance_row2;

void place(inout vec4 position, inout vec3 normal, inout vec4 tangent);
///}}
///{{SourceCode
void place(inout vec4 position, inout vec3 normal, inout vec4 tangent) {
    mat4x3 transform = transpose(mat3x4(instance_row0, instance_row1, instance_row2));
    position.xyz = transform * position;
    normal = turn_normal(mat3(transform), normal);
    tangent = turn_tangent(mat3(transform), tangent);
}
///}}
