OGRE_NATIVE_GLSL_VERSION_DIRECTIVE
#include <OgreUnifiedShader.h>

SAMPLER2D(source, 1);
OGRE_UNIFORMS(uniform float gain;)

vec3 swapped(vec3 color);

MAIN_PARAMETERS
IN(vec2 uv, TEXCOORD0)
MAIN_DECLARATION {
    gl_FragColor = vec4(saturate(swapped(texture2D(source, uv).rgb) * vec3_splat(gain)), 1.0);
}
