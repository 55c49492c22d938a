//! Any text is rewritten and compiled, or refused, without a panic. A form feed parts a vertex from a fragment shader.

#![no_main]

use framewright::Stages;
use framewright_shader::{Compiler, Source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let compiler = Compiler::new();
    let outcome = match text.split_once('\u{c}') {
        Some((vertex, fragment)) => {
            compiler.raster(&Source::new("fuzz.vert", vertex), &Source::new("fuzz.frag", fragment)).map(drop)
        }
        None if text.contains("local_size") => compiler.compute(&Source::new("fuzz.comp", text)).map(drop),
        None if text.contains("gl_Position") => compiler.check(Stages::VERTEX, &Source::new("fuzz.vert", text)),
        None => compiler.fullscreen(&Source::new("fuzz.frag", text)).map(drop),
    };
    if let Err(error) = outcome {
        assert!(!error.to_string().is_empty());
    }
});
