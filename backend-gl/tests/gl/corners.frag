#version 330

in vec2 uv;
out vec4 color;

// Red and green above; blue and half grey below.
void main() {
    vec3 upper = uv.x < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0);
    vec3 lower = uv.x < 0.5 ? vec3(0, 0, 1) : vec3(0.5);
    color = vec4(uv.y < 0.5 ? upper : lower, 1);
}
