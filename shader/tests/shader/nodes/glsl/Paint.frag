#version 450
///{{Declaration
uniform sampler2D source;
uniform float clock;
in vec2 uv;
out vec4 color;
///}}
/*
///{{ParamTable
float clock : TIME;
///}}
*/
///{{SourceCode
void main() {
    vec3 picked = texture(source, uv).rgb;
///}}
/*
///{{Socket = Grade // the only one
Input
{
    vec3 picked : COLOR0;
    vec2 uv : TEXCOORD0;
}
Output
{
    vec4 graded : COLOR0;
}
///}}
*/
///{{DefaultCode = Grade
    vec4 graded = vec4(picked, clock);
///}}
///{{SourceCode
    color = graded;
}
///}}
