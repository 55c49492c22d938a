// Shrinks the quad to the top right quarter.
void main() {
    gl_Position = gl_ModelViewProjectionMatrix * vec4(gl_Vertex.xy * 0.5 + 0.5, gl_Vertex.zw);
    gl_TexCoord[0] = gl_MultiTexCoord0;
}
