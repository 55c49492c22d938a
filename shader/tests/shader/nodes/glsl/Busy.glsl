/*
///{{Slot = Has a global of every kind, under names that mean something else too
Input  { vec2 at : TEXCOORD0; vec4 color : COLOR0; }
Output { vec4 result : COLOR0; }
///}}
///{{ParamTable
float phase : TIME_0_X(10);
texture source : <file="art\grain.png", width="64", height="32"/>; // the skeleton has one too
texture blank : <color="#10203040"/>;
///}}
*/
///{{Declaration
#define helper(value) -value
const int COUNT = 2;
struct Lamp { vec3 color; float amount, x[COUNT]; };
uniform Lamp lamp;
uniform float amount = 0.5, x, step, phase;
uniform sampler2D source, blank;
layout(std140) uniform Loose { vec4 color; };
layout(std140, binding = COUNT) uniform Named { vec4 color; } binding;
float calls = 0.0;
in vec2 uv;

void run(out vec4 result, vec4 given, const in highp vec2 at);
///}}
///{{SourceCode
void run(out vec4 result, vec4 given, const in highp vec2 at) {
    struct Pair { float x; } pair = Pair(x);
    calls += 1.0;
    result = given + color + binding.color + texture(source, uv) + texture(blank, at);
    for (int index = 0; index < COUNT; ++index) {
        if (at.x > step) { result.x += lamp.x[index] * helper(-amount); } else result.y += pair.x;
    }
    result.rgb += lamp.color * lamp.amount * calls * phase;
}
///}}
