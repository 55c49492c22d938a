// Lights the vertices of a mesh whose pass has no vertex program. All is in view space.

uniform mat4 plain_world_view;
uniform mat3 plain_normal_matrix;
uniform vec4 plain_scene_colour;
uniform float plain_shininess;
uniform float plain_light_count;
uniform vec4 plain_positions[MAX_LIGHTS];
uniform vec3 plain_directions[MAX_LIGHTS];
uniform vec3 plain_diffuse[MAX_LIGHTS];
uniform vec3 plain_specular[MAX_LIGHTS];
uniform vec4 plain_attenuations[MAX_LIGHTS];
uniform vec4 plain_cones[MAX_LIGHTS];

in vec3 normal;

vec4 plain_lighting(vec4 object_position) {
    vec3 position = (plain_world_view * object_position).xyz;
    vec3 facing = normalize(plain_normal_matrix * normal);
    vec3 sum = plain_scene_colour.rgb;
    for (int index = 0; index < min(int(plain_light_count), MAX_LIGHTS); index++) {
        vec4 light = plain_positions[index], terms = plain_attenuations[index], cone = plain_cones[index];
        vec3 to_light = light.xyz - position * light.w;
        float distance = length(to_light);
        to_light /= distance;
        float lambert = dot(facing, to_light);
        if (lambert <= 0.0 || distance * light.w > terms.x) {
            continue;
        }
        float strength = light.w == 0.0 ? 1.0 : 1.0 / dot(terms.yzw, vec3(1.0, distance, distance * distance));
        if (cone.w != 0.0) {
            float inside = (dot(-to_light, plain_directions[index]) - cone.y) / max(cone.x - cone.y, 1e-6);
            strength *= inside > 0.0 ? pow(min(inside, 1.0), cone.z) : 0.0;
        }
        float highlight = pow(max(dot(facing, normalize(to_light - normalize(position))), 1e-6), plain_shininess);
        sum += strength * (plain_diffuse[index] * lambert + plain_specular[index] * highlight);
    }
    return vec4(sum, plain_scene_colour.a);
}
