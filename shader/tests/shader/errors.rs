use framewright::Stages;
use framewright_shader::{Compiler, ErrorKind, Source};

use crate::support::*;

#[test]
fn an_error_in_an_include_shows_that_files_line() {
    let compiler = Compiler::new().include_text("lib.glsl", "/* two\nlines */ float f() {\n\treturn sample + 1.0;\n}");
    let error = compiler.fullscreen(&Source::new("a.frag", "#include \"lib.glsl\"\nvoid main() {}")).unwrap_err();
    let expected = "\"sample\": undeclared identifier\n  --> lib.glsl:3:9\n   |  return sample + 1.0;\n   |         ^";
    assert_eq!(error.to_string(), expected);
}

/// In each text, `@` marks where the error must point.
#[test]
fn each_fault_is_reported_at_its_own_token() {
    use ErrorKind::*;
    let mut wrong = Vec::new();
    for (marked, kind, words) in [
        ("@", Compile, "no main"),
        ("void main() { @\0 }", Compile, "unexpected character"),
        ("void main() @{ if (true) {}", Compile, "never closed"),
        ("void main() { float a = sin@(1.0; }", Compile, "never closed"),
        ("void main() { float a = 1.0 @float b; }", Compile, "syntax error at \"float\""),
        ("uniform float @a uniform float b; void main() {}", Compile, "syntax error"),
        ("uniform float a; uniform float @b = 1.0 void main() {}", Compile, "syntax error"),
        ("uniform float a; void main() { float b = @c * a; }", Compile, "\"c\": undeclared"),
        ("uniform float a; void main() { a @= 1.0; }", Compile, "uniform"),
        ("uniform float a; uniform int @a; void main() {}", Compile, "redefinition"),
        ("uniform float a; uniform float @b = a; void main() {}", Compile, "constant"),
        ("void main() { gl_FragColor @= vec3(1.0); }", Compile, "cannot convert"),
        ("uniform sampler2D s; void main() { @texture2D(s, true); }", Compile, "\"texture2D\": no matching"),
        ("void main() { @max(max(1, 2), true); }", Compile, "no matching"),
        ("float f(); void main() { @f(); }", Compile, "definition"),
        ("@flat float a; void main() {}", Compile, "input or output"),
        ("#define BAD nothing\nvoid main() { @BAD; }", Compile, "\"nothing\""),
        ("#define SAME(x) x\nvoid main() { SAME(1 + @nothing); }", Compile, "\"nothing\""),
        ("void main() {} @/* open", Preprocess, "never closed"),
        ("#@if 1\nvoid main() {}", Preprocess, "#endif"),
        ("#@error too old\n", Preprocess, "too old"),
        ("#version @999\n", Preprocess, "version"),
        ("#include @\"absent\"\n", AbsentInclude, "absent"),
        ("uniform sampler @s[2]; void main() {}", Unsupported, "array"),
        ("uniform @B { float a; } b[2]; void main() {}", Unsupported, "array"),
        ("uniform @textureBuffer t; void main() {}", Unsupported, "textureBuffer"),
        ("writeonly uniform image2D @i; void main() {}", Unsupported, "format"),
        ("uniform samplerBuffer @s; void main() {}", Unsupported, "shape"),
        ("uniform double @d; void main() {}", Unsupported, "type"),
        ("uniform float @w[]; void main() {}", Unsupported, "size"),
    ] {
        let before = &marked[..marked.find('@').unwrap()];
        let place = format!("a.frag:{}:{}", before.split('\n').count(), before.rsplit('\n').next().unwrap().len() + 1);
        let error = try_fullscreen(&marked.replace('@', "")).expect_err(marked);
        let says_it = error.diagnostic().message().contains(words) && !error.to_string().contains("fw_");
        if !(says_it && error.kind() == kind && error.position().unwrap().to_string() == place) {
            wrong.push(format!("{marked}\n{:?}: {error}", error.kind()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_check_takes_exactly_one_stage() {
    for stages in [Stages::empty(), Stages::VERTEX | Stages::FRAGMENT] {
        let error = Compiler::new().check(stages, &Source::new("a.glsl", "void main() {}")).unwrap_err();
        assert!(error.to_string().contains("exactly one stage"), "{error}");
    }
}

#[test]
fn endless_qualifiers_are_not_copied_for_each_of_many_variables() {
    let text = format!("{} float {}a; void main() {{}}", "const ".repeat(16_000), "a, ".repeat(50_000));
    assert_eq!(try_fullscreen(&text).unwrap_err().kind(), ErrorKind::Compile);
}
