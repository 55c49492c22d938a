//! The composer. What its shaders draw is tested with the effects and the samples.

mod bundles;
mod composing;
mod faults;

use std::fs;
use std::process::Command;

use framewright::Stages;
use framewright_shader::Source;
use framewright_shader::nodes::{Composed, Composer};

const PAINT: &str = include_str!("glsl/Paint.frag");
const GAIN: &str = include_str!("glsl/Gain.glsl");
const BUSY: &str = include_str!("glsl/Busy.glsl");
const COUNT: &str = include_str!("glsl/Count.comp");
const ADD: &str = include_str!("glsl/add-1.glsl");

/// The files above, unless `files` has others of their names.
fn composer(files: &[(&str, &str)]) -> Composer {
    let usual =
        [("Paint.frag", PAINT), ("Gain.glsl", GAIN), ("Busy.glsl", BUSY), ("Count.comp", COUNT), ("add-1.glsl", ADD)];
    let sources = files.iter().chain(&usual).map(|(name, text)| Source::new(*name, text));
    sources.fold(Composer::new(), |composer, source| composer.source(source).unwrap())
}

/// Loads a stage, and has `glslangValidator` judge its text.
#[track_caller]
fn printable(composer: &Composer, name: &str) -> Composed {
    let composed = composer.load(name).unwrap_or_else(|error| panic!("{name}: {error}"));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(match composed.stage() {
        Stages::VERTEX => "a.vert",
        Stages::FRAGMENT => "a.frag",
        _ => "a.comp",
    });
    fs::write(&path, composed.glsl()).unwrap();
    let output = Command::new("glslangValidator").arg("-l").arg(path).output().unwrap();
    assert!(output.status.success(), "{}\n{}", String::from_utf8_lossy(&output.stdout), composed.glsl());
    composed
}
