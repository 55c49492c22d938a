// The old shadow lookups, which give a vector where the new ones give a float.

vec4 fw_id_shadow2D(sampler2DShadow s, vec3 p) { return vec4(vec3(texture(s, p)), 1.0); }
vec4 fw_id_shadow2DProj(sampler2DShadow s, vec4 p) { return vec4(vec3(textureProj(s, p)), 1.0); }
vec4 fw_id_shadow2DLod(sampler2DShadow s, vec3 p, float lod) { return vec4(vec3(textureLod(s, p, lod)), 1.0); }
