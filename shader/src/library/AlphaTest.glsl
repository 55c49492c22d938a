/*
///{{Slot = Discards where alpha is below a threshold
Input { vec4 albedo : ALBEDO; }
///}}
*/
///{{Declaration
uniform float threshold = 0.5;

void test(vec4 albedo);
///}}
///{{SourceCode
void test(vec4 albedo) {
    if (albedo.a < threshold) {
        discard;
    }
}
///}}
