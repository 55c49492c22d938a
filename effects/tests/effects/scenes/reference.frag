#version 330
// All lights in one pass, from the lights' own fields and with no automatic values.

uniform sampler2D albedo;
uniform sampler2D bumps;
uniform vec3 ambient;
uniform vec3 eye;
uniform int count;
// For each light: position and kind (0 directional, 1 point, 2 spot); direction and inner angle; colour and outer
// angle; range and attenuation.
uniform vec4 lights[64];
in vec3 point;
in vec3 facing;
in vec4 along;
in vec2 place;
out vec4 color;

void main() {
    vec3 n = normalize(facing), t = normalize(along.xyz - n * dot(n, along.xyz)), b = cross(n, t) * along.w;
    vec3 bump = 2.0 * texture(bumps, place).xyz - 1.0, normal = normalize(bump.x * t + bump.y * b + bump.z * n);
    vec3 sum = ambient;
    for (int i = 0; i < count; i++) {
        vec4 origin = lights[4 * i], axis = lights[4 * i + 1], tint = lights[4 * i + 2], terms = lights[4 * i + 3];
        vec3 l = -axis.xyz;
        float share = 1.0;
        if (origin.w > 0.0) {
            float d = distance(origin.xyz, point);
            l = (origin.xyz - point) / d;
            share = step(d, terms.x) / (terms.y + terms.z * d + terms.w * d * d);
        }
        if (origin.w == 2.0) {
            share *= clamp((dot(-l, axis.xyz) - cos(tint.w / 2.0)) / (cos(axis.w / 2.0) - cos(tint.w / 2.0)), 0.0, 1.0);
        }
        share *= clamp(8.0 * dot(n, l), 0.0, 1.0) * max(dot(normal, l), 0.0);
        sum += share * tint.rgb * (1.0 + 0.5 * pow(max(dot(normal, normalize(l + normalize(eye - point))), 0.0), 20.0));
    }
    color = vec4(sum * texture(albedo, place).rgb, 1.0);
}
