uniform sampler2D source;
varying vec2 uv;

void main() {
    gl_FragData[0] = texture2D(source, uv);
    gl_FragData[1] = vec4(1.0) - texture2D(source, uv);
}
