#version 120
#extension GL_EXT_gpu_shader4 : require

uniform sampler2D texture, sampler;
uniform sampler1D ramp;
uniform sampler2DShadow shadow;
uniform samplerCube sky;
uniform float filter = 0.5;
varying float sample;

float round(float x) { return floor(x + 0.5); }

void main() {
    vec4 noise = texture2D(texture, gl_TexCoord[0].st) + texture2DProj(sampler, gl_TexCoord[1]);
    vec4 buffer = texture1D(ramp, round(sample)) * shadow2D(shadow, noise.xyz).r;
    gl_FragData[0] = buffer * filter * gl_Color;
    gl_FragData[2] = textureCube(sky, noise.xyz);
}
