#version 330
// Surface<NormalMap, Fog>, written by hand.
uniform sampler2D albedo_map, map;
uniform vec4 diffuse = vec4(1.0);
uniform vec3 ambient = vec3(0.2);
uniform vec4 light = vec4(0.0, 1.0, 0.0, 0.0);
uniform vec3 light_color = vec3(0.8);
uniform float strength = 1.0;
uniform vec3 fog_color = vec3(1.0);
uniform vec4 shape;
uniform vec3 eye;

in vec3 world_position, world_normal;
in vec4 world_tangent;
in vec2 surface_uv;
out vec4 color;

void main() {
    vec4 albedo = diffuse * texture(albedo_map, surface_uv);
    vec3 normal = normalize(world_normal);
    vec3 along = normalize(world_tangent.xyz - normal * dot(normal, world_tangent.xyz));
    vec3 bent = texture(map, surface_uv).xyz * 2.0 - 1.0;
    normal = normalize((along * bent.x + cross(normal, along) * world_tangent.w * bent.y) * strength + normal * bent.z);
    vec3 to_light = normalize(light.xyz - world_position * light.w);
    vec3 lit = albedo.rgb * (ambient + light_color * max(dot(normal, to_light), 0.0));
    float away = distance(world_position, eye);
    float clear = exp(-shape.x * away) * (1.0 - clamp((away - shape.y) * shape.w, 0.0, 1.0));
    color = vec4(mix(fog_color, lit, clear), albedo.a);
}
