#version 450

layout(location = 0) out vec4 albedo;
layout(location = 1) out uint id;
layout(location = 2) out vec2 motion;

void main() {
    albedo = vec4(0.2, 0.4, 0.6, 0.8);
    id = 70000u + uint(gl_FragCoord.x);
    motion = -gl_FragCoord.xy;
}
