use std::fs;
use std::path::{Path, PathBuf};

use framewright_shader::{Compiler, ErrorKind, Shaders, Source};

use crate::support::*;

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

#[test]
fn an_untidy_file_gives_the_same_program() {
    let folder = tempfile::tempdir().unwrap();
    let clean = "#version 330\n#define HALF \\\n 0.5\n// note\nuniform float x = HALF;\nvoid main() { gl_FragColor = vec4(x); }\n";
    let expected = fullscreen(clean);
    for line_end in ["\r\n", "\r"] {
        let text = format!("\u{feff}{}", clean.replace('\n', line_end).replace(' ', "\t"));
        let (before, after) = text.split_once("note").unwrap();
        let path = write(folder.path(), "a.frag", [before.as_bytes(), b"caf\xe9 \0", after.as_bytes()].concat());
        let program = Compiler::new().fullscreen(&Source::load(path).unwrap()).unwrap();
        assert_eq!((program.stages(), program.interface()), (expected.stages(), expected.interface()));
    }
}

#[test]
fn a_file_that_cannot_be_used_is_named_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (path, cause) in [
        (folder.path().join("absent.frag"), "cannot read"),
        (folder.path().to_owned(), "not a regular file"),
        (write(folder.path(), "huge.frag", vec![b' '; MAX_BYTES + 1]), "limit"),
    ] {
        let message = Source::load(&path).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains(path.to_str().unwrap()), "{message}");
    }
}

#[test]
fn the_nearest_include_wins_and_the_cache_sees_every_change() {
    let folder = tempfile::tempdir().unwrap();
    let text =
        "#include \"lib/a.glsl\"\n// #include <no>\n#if 0\n#include <no>\n#endif\nuniform int x = N; void main() {}";
    let source = Source::load(write(folder.path(), "a.frag", text)).unwrap();
    write(folder.path(), "lib/a.glsl", "#include <n.glsl>");
    write(folder.path(), "far/n.glsl", "#define N 1");
    let value = |compiler: &Compiler| default_bits(&compiler.fullscreen(&source).unwrap(), "x")[0];

    let compiler = Compiler::new().include_dir(folder.path().join("far"));
    assert_eq!(value(&compiler), 1);
    assert_eq!(value(&compiler.clone().include_text("n.glsl", "#define N 2")), 2);
    write(folder.path(), "far/n.glsl", "#define N 3");
    assert_eq!(value(&compiler), 3);
    write(folder.path(), "lib/n.glsl", "#define N 4");
    assert_eq!(value(&compiler), 4);

    let first = compiler.compile(Shaders::Fullscreen(&source)).unwrap();
    assert_eq!(first.includes, ["lib/a.glsl", "lib/n.glsl"].map(|name| folder.path().join(name)));
    let again =
        std::thread::scope(|scope| scope.spawn(|| compiler.clone().fullscreen(&source)).join()).unwrap().unwrap();
    assert!(std::ptr::eq(first.program.interface(), again.interface()));
}

#[test]
fn a_cycle_of_includes_is_refused_unless_it_is_guarded() {
    let compile = |a: &str| {
        let compiler = Compiler::new().include_text("a", a).include_text("b", "#include <a>");
        compiler.fullscreen(&Source::new("a.frag", "#include <a>\n#include <a>\nvoid main() {}"))
    };
    let error = compile("#include <b>").unwrap_err();
    assert!(error.kind() == ErrorKind::IncludeCycle && error.to_string().contains("a -> b -> a"), "{error}");
    compile("#ifndef A\n#define A\n#include <b>\nfloat x;\n#endif").unwrap();
    compile("#pragma once\n#include <b>\nfloat x;").unwrap();
}

#[test]
fn includes_that_nest_or_multiply_too_far_are_refused() {
    for (levels, copies) in [(40, 1), (30, 2)] {
        let add = |compiler: Compiler, level: u32| {
            compiler.include_text(level.to_string(), format!("#include <{}>\n", level + 1).repeat(copies))
        };
        let compiler = (0..levels).fold(Compiler::new(), add).include_text(levels.to_string(), "");
        assert_eq!(compiler.fullscreen(&Source::new("a.frag", "#include <0>")).unwrap_err().kind(), ErrorKind::Limit);
    }
}
