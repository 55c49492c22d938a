/*
///{{ParamTable
texture grain : <color="#808080"/>;
float clock : TIME;
///}}
*/
uniform sampler2D grain, source;
uniform float clock;
in vec2 uv;
out vec4 color;

void main() {
    color = texture(source, uv) + texture(grain, uv) * clock;
}
