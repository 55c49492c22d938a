#version 450

in vec2 uv;
layout(location = 0) out vec4 position;
layout(location = 1) out vec4 slopes;

void main() {
    position = vec4(gl_FragCoord.xy, uv);
    slopes = vec4(dFdx(uv), dFdy(uv));
}
