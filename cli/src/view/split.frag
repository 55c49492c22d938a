// The picture in its place in the window: as it was on the left of the split, and with the effects on the right.

uniform sampler2D before;
uniform sampler2D after;
// Its left, top, width and height, in pixels.
uniform vec4 place;
// The column that the line covers. It lies outside the picture when one side fills it.
uniform float split;

out vec4 color;

void main() {
    vec2 at = (gl_FragCoord.xy - place.xy) / place.zw;
    float column = floor(gl_FragCoord.x);
    vec3 shown = column < split ? textureLod(before, at, 0.0).rgb : textureLod(after, at, 0.0).rgb;
    shown = column == split ? vec3(1.0) : shown;
    color = vec4(at == clamp(at, 0.0, 1.0) ? shown : vec3(0.08), 1.0);
}
