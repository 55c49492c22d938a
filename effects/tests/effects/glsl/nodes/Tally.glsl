/*
///{{Slot = Adds a level for each time that it has been called
Input  { vec4 color : COLOR0; }
Output { vec4 : COLOR0; }
///}}
*/
///{{Declaration
float calls = 0.0;
vec4 tally(vec4 color);
///}}
///{{SourceCode
vec4 tally(vec4 color) {
    calls += 1.0;
    return color + vec4(calls / 255.0, 0.0, 0.0, 0.0);
}
///}}
