#version 450
///{{Declaration
uniform sampler2D source;
uniform float fade = 1.0;
in vec2 uv;
out vec4 color;
///}}
///{{SourceCode
void main() {
    vec3 stored = texture(source, uv).rgb;
///}}
/*
///{{Socket = Paint
Input  { vec3 stored : YUVCOLOR; vec3 stored : COLOR0; }
Output { vec4 painted : COLOR0; }
///}}
*/
///{{SourceCode
    color = vec4(painted.rgb * fade, painted.a);
}
///}}
