#version 330
// Serves all three passes, so that they agree on every position.

uniform mat4 world_view_projection;
uniform mat4 world;
uniform mat3 normal_to_world;
uniform mat4 uv_transform;

in vec4 position;
in vec3 normal;
in vec4 tangent;
in vec2 uv;

out vec3 surface_position;
out vec3 surface_normal;
out vec4 surface_tangent;
out vec2 surface_uv;

void main() {
    gl_Position = world_view_projection * position;
    surface_position = (world * position).xyz;
    surface_normal = normalize(normal_to_world * normal);
    // A mirroring transform turns the bitangent round, as mirrored coordinates do.
    surface_tangent = vec4(normalize(mat3(world) * tangent.xyz), tangent.w * sign(determinant(mat3(world))));
    surface_uv = (uv_transform * vec4(uv, 0.0, 1.0)).xy;
}
