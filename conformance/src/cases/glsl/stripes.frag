#version 450

out vec4 result;

void main() {
    if (int(gl_FragCoord.x) % 2 == 0) discard;
    result = vec4(0.0, 1.0, 0.0, 1.0);
}
