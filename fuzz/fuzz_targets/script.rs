//! Any text loads, links and prints its problems without a panic.

#![no_main]

use framewright_compositor::{Library, Strictness};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut library = Library::new();
    library.add_sample_logics().load_text("fuzz.os", text);
    for problem in library.check(Strictness::Full) {
        assert!(!problem.to_string().is_empty());
    }
});
