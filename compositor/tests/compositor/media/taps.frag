uniform sampler2D source;
uniform vec4 sampleOffsets[15];
uniform vec4 sampleWeights[15];
varying vec2 uv;

void main() {
    gl_FragColor = vec4(0.0);
    for (int tap = 0; tap < 15; tap++) {
        gl_FragColor += sampleWeights[tap] * texture2D(source, uv + sampleOffsets[tap].xy);
    }
}
