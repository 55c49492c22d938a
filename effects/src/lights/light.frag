#version 330
// What one light adds.

uniform sampler2D normal_map;
uniform sampler2DShadow shadow_map;
uniform mat4 shadow_matrix;
uniform float casts_shadows;

uniform vec3 eye;
// Its position with w = 1, or the way toward it with w = 0.
uniform vec4 light;
uniform vec3 direction;
uniform vec3 diffuse;
uniform vec3 specular;
uniform float shininess;
// The range, and the constant, linear and quadratic terms.
uniform vec4 attenuation;
// The cosines of the inner and outer half angles, the exponent between them, and 1 for a spot light.
uniform vec4 cone;

in vec3 surface_position;
in vec3 surface_normal;
in vec4 surface_tangent;
in vec2 surface_uv;
out vec4 color;

float shadow_visibility(sampler2DShadow map, mat4 matrix, vec4 light, vec3 position, vec3 normal);

vec3 mapped_normal(vec3 normal) {
    vec3 tangent = surface_tangent.xyz - normal * dot(normal, surface_tangent.xyz);
    // A mesh with no tangents may have a default one along its normal.
    tangent /= max(length(tangent), 1e-6);
    vec3 bitangent = cross(normal, tangent) * (surface_tangent.w < 0.0 ? -1.0 : 1.0);
    return normalize(mat3(tangent, bitangent, normal) * (texture(normal_map, surface_uv).xyz * 2.0 - 1.0));
}

float strength(vec3 to_light, float distance) {
    if (light.w == 0.0) {
        return 1.0;
    }
    float inside = cone.w == 0.0 ? 1.0 : (dot(-to_light, normalize(direction)) - cone.y) / max(cone.x - cone.y, 1e-6);
    if (distance > attenuation.x || inside <= 0.0) {
        return 0.0;
    }
    return pow(min(inside, 1.0), cone.z) / dot(attenuation.yzw, vec3(1.0, distance, distance * distance));
}

void main() {
    vec3 normal = normalize(surface_normal), bumped = mapped_normal(normal);
    vec3 offset = light.xyz - surface_position * light.w, to_light = normalize(offset);
    float lambert = max(dot(bumped, to_light), 0.0);
    // No bump may catch a light that is behind the surface itself.
    float share = strength(to_light, length(offset)) * clamp(8.0 * dot(normal, to_light), 0.0, 1.0);
    if (casts_shadows != 0.0 && share * lambert > 0.0) {
        share *= shadow_visibility(shadow_map, shadow_matrix, light, surface_position, normal);
    }
    vec3 halfway = normalize(to_light + normalize(eye - surface_position));
    float highlight = pow(max(dot(bumped, halfway), 1e-6), shininess);
    color = vec4(share * lambert * (diffuse + specular * highlight), 0.0);
}
