in vec3 world_position;
in vec3 world_normal;
in vec4 world_tangent;
out vec4 recorded[3];

void main() {
    recorded[0] = vec4(world_position, 0.0);
    recorded[1] = vec4(normalize(world_normal), 0.0);
    recorded[2] = vec4(normalize(world_tangent.xyz), world_tangent.w);
}
