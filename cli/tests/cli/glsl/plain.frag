///{{Declaration
uniform sampler2D source;
in vec2 uv;
out vec4 color;
///}}
///{{SourceCode
void main() {
    vec4 texel = texture(source, uv);
///}}
/*
///{{Socket = Change
Input { vec4 texel : COLOR0; }
Output { vec4 changed : COLOR0; }
///}}
*/
///{{SourceCode
    color = changed;
}
///}}
