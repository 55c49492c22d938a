uniform sampler2D scene;
uniform sampler3D volume;
uniform float amount;

void main() {
    gl_FragColor = mix(texture2D(scene, gl_TexCoord[0].xy), texture3D(volume, vec3(0.75)), amount);
}
