#version 330

uniform sampler2D source;

in vec2 uv;
out vec4 color;

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    ivec2 right = (here + ivec2(1, 0)) % textureSize(source, 0);
    color = vec4(abs(texelFetch(source, here, 0) - texelFetch(source, right, 0)).rgb, 1.0);
}
