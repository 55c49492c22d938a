//! Compares a back end with the interpreter.

use std::ops::Range;

use framewright::{Backend, Optimize, Options, Renderer};

use super::RandomGraph;
use crate::Interpreter;

const COUNT_VARIABLE: &str = "FRAMEWRIGHT_RANDOM_GRAPHS";

/// The seeds to test: `0..usual`, unless `FRAMEWRIGHT_RANDOM_GRAPHS` gives another count, or a range such as `7..8`.
///
/// # Panics
/// If the variable is neither.
pub fn seeds(usual: u64) -> Range<u64> {
    let Ok(text) = std::env::var(COUNT_VARIABLE) else { return 0..usual };
    let number = |part: &str| part.trim().parse().unwrap_or_else(|_| panic!("{COUNT_VARIABLE}={text} is no count"));
    let (start, end) = text.split_once("..").unwrap_or(("0", &text));
    number(start)..number(end)
}

/// Runs each seed's graph on `renderer` with its random options, and on the [`Interpreter`] just as it is written,
/// with no culling, merging or aliasing.
///
/// # Panics
/// If a frame fails, validation says anything, or the bytes differ.
pub fn compare_with_interpreter<B: Backend>(renderer: &mut Renderer<B>, seeds: impl IntoIterator<Item = u64>) {
    let mut interpreter = Interpreter::imitating(renderer.facts());
    let mut as_written = Options::default();
    (as_written.optimize, as_written.async_compute) = (Optimize::None, false);
    for seed in seeds {
        let graph = RandomGraph::new(seed);
        let context = format!("seed {seed}, {:?}", graph.options());
        let actual = graph.run(renderer).unwrap_or_else(|error| panic!("{context}: {error}"));
        let messages = renderer.take_messages();
        assert!(messages.is_empty(), "{context}: validation said:\n{}", messages.join("\n"));
        let expected = graph.with_options(as_written).run(&mut interpreter);
        let expected = expected.unwrap_or_else(|error| panic!("{context}, on the interpreter: {error}"));
        assert_eq!(actual.len(), expected.len(), "{context}");
        for (index, (actual, expected)) in actual.iter().zip(&expected).enumerate() {
            assert!(!expected.is_empty(), "{context}: read-back {index} never arrived");
            assert!(actual == expected, "{context}: read-back {index} is\n{actual:02x?}, not\n{expected:02x?}");
        }
    }
}
