#version 330
// Each instance is a plate ten times as far and as large as the one to its left.

uniform mat4 projection;
uniform float aspect;
uniform float first_distance;
uniform float size;

void main() {
    vec2 corner = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * size;
    float slot = 2.0 / float(PAIRS);
    vec2 reach = vec2(0.4 * slot, min(0.8 * slot * aspect, 0.8));
    vec2 seen = vec2((float(gl_InstanceID) + 0.5) * slot - 1.0, 0.0) + corner * reach;
    // Across a tilted plane, one over the distance is linear on the screen.
    float distance = first_distance * pow(10.0, float(gl_InstanceID)) / (1.0 + dot(corner, vec2(0.04, -0.1)));
    gl_Position = projection * vec4(vec3(seen, -1.0) * distance, 1.0);
}
