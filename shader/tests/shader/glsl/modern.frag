#version 450

#define SQUARE(x) ((x) * (x))
const int COUNT = 1 + 1;

struct Light { vec3 color; float power; bool on; };

layout(location = 7) uniform float gain = SQUARE(1.5), bias;
uniform float clock = 4;
uniform Light lights[COUNT] = Light[](Light(vec3(1, 2, 3), 4.0, true), Light(vec3(5), 6.0, false));
uniform float[3] weights = float[](0.25, sqrt(0.25), -1.0);
uniform mat3x2 skew = mat3x2(1, 2, 3, 4, 5, 6);
uniform ivec2 unused = ivec2(-1, COUNT);
uniform samplerCube sky;
layout(set = 1, binding = 9) uniform usampler2DArray ids;
uniform sampler2D heights;

in Extra { vec4 color; float fog[2]; } given;
in vec2 uv;
flat in uint tag;

out vec4 color;
layout(location = 0) out uvec2 picked;

vec3 shine(Light light) { return light.on ? light.color * light.power : vec3(0.0); }

void main() {
    if (given.fog[1] > clock) discard;
    color = vec4(shine(lights[tag]) * weights[tag] + bias, gain) * given.color * texture(heights, skew * gl_FragCoord.xyz);
    picked = texture(ids, vec3(uv, 0.0)).xy;
}
