#version 450
layout(local_size_x = 8) in;
layout(std430) buffer Numbers { ivec4 numbers[]; };

void main() {
    ivec2 first = numbers[gl_GlobalInvocationID.x].xy;
    /* ///{{Socket = Before
    Input  { ivec2 first : NUMBER; }
    Output { ivec4 second : NUMBER; }
    ///}} */
    /* ///{{socket = After
    input  { ivec4 second : number; }
    output { ivec4 second : number; }
    ///}} */
    numbers[gl_GlobalInvocationID.x] = second;
}
