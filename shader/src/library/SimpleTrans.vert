#version 330
// Deforms a mesh in object space, and projects it.
///{{Declaration
#include "framewright/normals.glsl"

uniform mat4 world = mat4(1.0);
uniform mat4 view_projection = mat4(1.0);

in vec3 position;
in vec3 normal;
in vec4 tangent;
// Where Ogre's materials offer the first texture coordinates.
layout(location = 8) in vec2 uv;

out vec3 world_position;
out vec3 world_normal;
out vec4 world_tangent;
out vec2 surface_uv;
///}}
/*
///{{ParamTable
mat4 world : WORLD_MATRIX;
mat4 view_projection : VIEWPROJ_MATRIX;
///}}
*/
///{{SourceCode
void main() {
///}}
/*
///{{Socket = Deform
Input
{
    vec3 position : POSITION;
    vec3 normal : NORMAL;
    vec4 tangent : TANGENT;
    vec2 uv : TEXCOORD0;
}
Output
{
    vec4 moved_position : POSITION;
    vec3 moved_normal : NORMAL;
    vec4 moved_tangent : TANGENT;
    vec2 moved_uv : TEXCOORD0;
}
///}}
*/
///{{DefaultCode = Deform
    vec4 moved_position = vec4(position, 1.0);
    vec3 moved_normal = normal;
    vec4 moved_tangent = tangent;
    vec2 moved_uv = uv;
///}}
///{{SourceCode
    vec4 placed = world * moved_position;
    world_position = placed.xyz;
    world_normal = turn_normal(mat3(world), moved_normal);
    world_tangent = turn_tangent(mat3(world), moved_tangent);
    surface_uv = moved_uv;
    vec4 clip = view_projection * placed;
///}}
/*
///{{Socket = Project
Input  { vec4 clip : CLIPPOSITION; }
Output { vec4 clip : CLIPPOSITION; }
///}}
*/
///{{SourceCode
    gl_Position = clip;
}
///}}
