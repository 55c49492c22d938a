use framewright_shader::{Compiler, ErrorKind, Source};

use crate::support::*;

#[test]
fn macros_and_conditions_follow_the_rules_of_c() {
    for (text, expected) in [
        ("#define A 1\nuniform int x = A;\n#undef A\n#define A 2", 1),
        ("const int A = 3;\n#define A A + 1\nuniform int x = A;", 4),
        ("#define JOIN(a, b) a##b\n#define N1 7\nuniform int x = JOIN(N, 1) + JOIN(, 2);", 9),
        ("#define TWICE(a) (2 * (a))\n#define F TWICE\nuniform int x = F(F(max(1, 2)));", 8),
        ("#define A (5)\n#define B() 6\nuniform int x = A + B();", 11),
        ("#define ALL(a) a\nALL(\n#ifdef NO\nuniform int x = 1;\n#else\n#define B 2\nuniform int x = B;\n#endif\n)", 2),
        (
            "#if defined(NO) || 1 + 2 * 3 != 7\n$'\n#elif !defined NO && (NO == 0 || 1 / NO)\nuniform int x = 3;\n#endif",
            3,
        ),
        ("#if 0\n#if 1 /\n#else\n#error no\n#endif\n#endif\nuniform int x = 0x1\\\n0 + __LINE__;", 24),
    ] {
        let program = try_fullscreen(&format!("{text}\nvoid main() {{}}")).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(default_bits(&program, "x"), [expected], "{text}");
    }
}

#[test]
fn a_define_is_one_macro_and_cannot_add_lines() {
    let source = Source::new("a.frag", "uniform int x = N; void main() {}");
    let compiler = Compiler::new();
    for value in [3, 4] {
        assert_eq!(default_bits(&compiler.fullscreen(&source.clone().define("N", value)).unwrap(), "x"), [value]);
    }
    assert_eq!(
        compiler.fullscreen(&source.clone().define("N 1\n#define M", 2)).unwrap_err().kind(),
        ErrorKind::Preprocess
    );
    assert!(compiler.fullscreen(&source.define("N", "1\n#define M")).is_err());
}

#[test]
fn input_that_would_grow_without_bound_is_refused() {
    let levels = |line: fn(u32, u32) -> String| (1..60).map(|level| line(level, level - 1)).collect::<String>();
    for text in [
        levels(|this, last| format!("#define A{this} A{last} A{last}\n")) + "#define A0\nA59",
        levels(|this, last| format!("#define P{this}(x) P{last}(x##x)\n")) + "P59(a)",
        format!("#define F(x) x\n{}{}", "F(".repeat(1000), ")".repeat(1000)),
        format!("#if {}1\n#endif", "(".repeat(100_000)),
        format!("float x = {}1{};", "(".repeat(1000), ")".repeat(1000)),
        format!("float x; float y = x{};", "+x".repeat(50_000)),
        "struct S0 { float a; };".to_owned() + &levels(|this, last| format!("struct S{this} {{ S{last} a, b; }};")),
        format!("#define A {}\n{}", "a".repeat(400_000), "A;".repeat(100_000)),
        "uniform mat4 x[2000000000];".to_owned(),
        " ".repeat(MAX_BYTES),
    ] {
        let error = try_fullscreen(&format!("{text}\nvoid main() {{}}")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    }
}
