#version 450

// Shows the depths that are nearer than a half, and leaves the other texels alone.

uniform sampler2D source;
out vec4 result;

void main() {
    float depth = texelFetch(source, ivec2(gl_FragCoord.xy), 0).r;
    if (depth > 0.5) discard;
    result = vec4(depth);
}
