#version 330
// Dims the picture by the air that lies before it, and adds that air's own light.

#include "world.glsl"

uniform sampler2D picture;
uniform sampler2D depth;
uniform mat4 view_to_world;
uniform vec2 focal;
uniform float far;
in vec2 uv;
out vec4 color;

const float SCALE_HEIGHT = 9000.0;
const float TOP = PLANET_RADIUS + 10.0 * SCALE_HEIGHT;
const vec3 SCATTERING = vec3(4.0e-6, 9.5e-6, 22e-6);
const int STEPS = 12;

float stars(vec3 along) {
    vec2 place = along.xz / (1.0 + abs(along.y)) * 260.0;
    float brightness = max(random(ivec2(floor(place)), 5) - 0.985, 0.0) * 50.0;
    return brightness * smoothstep(0.4, 0.0, length(fract(place) - 0.5));
}

void main() {
    vec3 eye = view_to_world[3].xyz, ray = mat3(view_to_world) * vec3((uv * 2.0 - 1.0) / focal, -1.0);
    float along_axis = texture(depth, uv).r, distance = along_axis * length(ray);
    vec3 along = normalize(ray), from_center = eye + vec3(0.0, PLANET_RADIUS, 0.0);
    vec3 light = texture(picture, uv).rgb;
    if (along_axis >= far) {
        light += stars(along) * smoothstep(2e4, 8e4, eye.y);
    }

    float nearest = -dot(from_center, along), passing = length(from_center + along * nearest);
    float half_chord = sqrt(max((TOP - passing) * (TOP + passing), 0.0));
    float start = max(nearest - half_chord, 0.0), span = max(min(nearest + half_chord, distance) - start, 0.0);
    vec3 glow = vec3(0.0), through = vec3(1.0);
    for (int index = 0; index < STEPS; index++) {
        vec3 point = from_center + along * (start + span * (float(index) + 0.5) / float(STEPS));
        float density = exp(-max(length(point) - PLANET_RADIUS, 0.0) / SCALE_HEIGHT);
        vec3 kept = exp(-SCATTERING * density * span / float(STEPS));
        glow += through * (1.0 - kept) * smoothstep(-0.15, 0.25, dot(normalize(point), TO_SUN));
        through *= kept;
    }
    color = vec4(light * through + glow * vec3(1.15, 1.3, 1.7), 1.0);
}
