// A volume of colours, interpolated. With SHAPED, an earlier pass has put the picture through curves.

uniform sampler2D source;
uniform sampler3D table;
#ifdef SHAPED
uniform sampler2D shaped;
#endif
uniform vec3 domain_min = vec3(0.0);
uniform vec3 domain_max = vec3(1.0);
uniform float strength = 1.0;

in vec2 uv;
out vec4 color;

void main() {
    vec4 texel = texture(source, uv);
#ifdef SHAPED
    vec3 key = texture(shaped, uv).rgb;
#else
    vec3 key = texel.rgb;
#endif
    vec3 share = clamp((key - domain_min) / (domain_max - domain_min), 0.0, 1.0);
    // The ends of the domain lie at the centres of the outer texels.
    vec3 side = vec3(textureSize(table, 0));
    vec3 graded = texture(table, (share * (side - 1.0) + 0.5) / side).rgb;
    color = vec4(mix(texel.rgb, graded, strength), texel.a);
}
