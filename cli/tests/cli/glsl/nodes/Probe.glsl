/*
///{{Slot = Shows the time, a texture, and sizes
Output { vec4 : COLOR0; }
///}}
///{{ParamTable
float clock : TIME;
vec2 size : VIEWPORT_SIZE;
texture loaded : <file="swatch.png", width="64", height="32"/>;
texture made : <width="5", height="3", color="#00000080"/>;
///}}
*/
///{{Declaration
uniform float clock;
uniform vec2 size;
uniform sampler2D loaded, made;
vec4 probe();
///}}
///{{SourceCode
vec4 probe() {
    float sizes = size.x + float(textureSize(loaded, 0).x + textureSize(made, 0).y);
    return vec4(clock, texture(loaded, vec2(0.5)).g, sizes / 255.0, texture(made, vec2(0.5)).a);
}
///}}
