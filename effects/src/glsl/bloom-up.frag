// Enlarges a glow and mixes it into the level above. The LAST pass adds it to the picture.

uniform sampler2D source;
uniform sampler2D glow;
uniform float share;

in vec2 uv;
out vec4 color;

void main() {
    // Four filtered taps round off the diamonds that one would leave.
    vec2 half_texel = 0.5 / vec2(textureSize(glow, 0));
    vec3 wide = 0.25 * texture(glow, uv - half_texel).rgb;
    wide += 0.25 * texture(glow, uv + vec2(half_texel.x, -half_texel.y)).rgb;
    wide += 0.25 * texture(glow, uv + vec2(-half_texel.x, half_texel.y)).rgb;
    wide += 0.25 * texture(glow, uv + half_texel).rgb;

    vec4 texel = texture(source, uv);
#ifdef LAST
    color = vec4(texel.rgb + share * wide, texel.a);
#else
    color = vec4(mix(texel.rgb, wide, share), texel.a);
#endif
}
