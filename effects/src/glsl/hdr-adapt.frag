// Moves the luminance that the eye is used to, in stops, towards the picture's mean.

uniform sampler2D sum;
uniform sampler2D past;
uniform float pixels;
uniform float kept;

out vec4 color;

void main() {
    float mean = texelFetch(sum, ivec2(0), 0).r / pixels;
    color = vec4((1.0 - kept) * mean + kept * texelFetch(past, ivec2(0), 0).r);
}
