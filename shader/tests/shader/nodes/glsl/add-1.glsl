/*
///{{Slot
Input  { ivec4 number : NUMBER; }
Output { ivec4 number : NUMBER; }
///}}
*/
///{{Declaration
uniform int by = 1;
void add(inout ivec4 number);
///}}
///{{SourceCode
void add(inout ivec4 number) {
    number += by;
}
///}}
