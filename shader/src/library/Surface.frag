#version 330
// A textured surface under ambient light and one lamp or sun. SimpleTrans feeds it.
///{{Declaration
uniform sampler2D albedo_map;
uniform vec4 diffuse = vec4(1.0);
uniform vec3 ambient = vec3(0.2);
// With w = 0, the way toward a directional light.
uniform vec4 light = vec4(0.0, 1.0, 0.0, 0.0);
uniform vec3 light_color = vec3(0.8);

in vec3 world_position;
in vec3 world_normal;
in vec4 world_tangent;
in vec2 surface_uv;

out vec4 color;
///}}
/*
///{{ParamTable
texture albedo_map : <color="#ffffff"/>;
vec4 diffuse : SURFACE_DIFFUSE_COLOUR;
vec3 ambient : AMBIENT_LIGHT_COLOUR;
vec4 light : LIGHT_POSITION 0;
vec3 light_color : LIGHT_DIFFUSE_COLOUR_POWER_SCALED 0;
///}}
*/
///{{SourceCode
void main() {
    vec4 albedo = diffuse * texture(albedo_map, surface_uv);
    vec3 normal = normalize(world_normal);
///}}
/*
///{{Socket = Material
Input
{
    vec4 albedo : ALBEDO;
    vec3 normal : NORMAL;
    vec4 world_tangent : TANGENT;
    vec2 surface_uv : TEXCOORD0;
    vec3 world_position : POSITION;
}
Output
{
    vec4 albedo : ALBEDO;
    vec3 normal : NORMAL;
}
///}}
*/
///{{SourceCode
    vec3 to_light = normalize(light.xyz - world_position * light.w);
    vec4 lit = vec4(albedo.rgb * (ambient + light_color * max(dot(normal, to_light), 0.0)), albedo.a);
///}}
/*
///{{Socket = Finish
Input  { vec4 lit : COLOR0; vec3 world_position : POSITION; }
Output { vec4 lit : COLOR0; }
///}}
*/
///{{SourceCode
    color = lit;
}
///}}
