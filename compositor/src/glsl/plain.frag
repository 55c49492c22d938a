// For a pass that has no fragment program: its one texture, its colour, or the two combined.

#if IS_LIT && defined(IS_ON_MESH)
#define plain_surface gl_Color
#elif IS_LIT
uniform vec4 plain_surface;
#else
const vec4 plain_surface = vec4(1.0);
#endif

#if HAS_TEXTURE
uniform sampler2D plain_picture;
#endif

uniform float plain_alpha_reference;

vec4 replaced(vec4 texel) {
    return texel;
}

vec4 added(vec4 texel) {
    return vec4(texel.rgb + plain_surface.rgb, texel.a * plain_surface.a);
}

vec4 modulated(vec4 texel) {
    return texel * plain_surface;
}

vec4 blended(vec4 texel) {
    return vec4(mix(plain_surface.rgb, texel.rgb, texel.a), texel.a * plain_surface.a);
}

void main() {
#if HAS_TEXTURE
    vec4 color = COMBINED(texture(plain_picture, gl_TexCoord[0].xy));
#else
    vec4 color = plain_surface;
#endif
#ifdef PASSES_TEST
    if (!PASSES_TEST(color.a, plain_alpha_reference)) {
        discard;
    }
#endif
#ifdef STEPS
    color = round(color * STEPS) / STEPS;
#endif
    gl_FragColor = color;
}
