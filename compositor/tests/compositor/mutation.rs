//! Seeded damage to good scripts.

use framewright_compositor::{Library, Strictness};

use crate::support::*;

const SCRIPTS: [&str; 3] = [
    include_str!("media/common.program"),
    include_str!("media/common.material"),
    include_str!("media/common.compositor"),
];

const INSERTIONS: &str = "{ } : \" /* // \n $a * é \0 -1 0 4294967296 1e39 nan set import abstract pass texture input \
    technique target material iteration cubic PF_DEPTH16 global_scope param_named matrix4x4 float65535 texture_unit";

fn damaged(text: &str, random: &mut fastrand::Rng) -> String {
    let insertions: Vec<_> = INSERTIONS.split_inclusive(' ').collect();
    let mut words: Vec<_> = text.split_inclusive(char::is_whitespace).filter(|word| *word != " ").collect();
    for _ in 0..random.usize(1..=3) {
        let (here, there) = (random.usize(..words.len()), random.usize(..words.len()));
        match random.u8(..4) {
            0 => words[here] = words[there],
            1 => words.insert(here, insertions[random.usize(..insertions.len())]),
            2 => words.swap(here, there),
            _ => drop(words.drain(here..(here + random.usize(1..6)).min(words.len()))),
        }
    }
    words.concat()
}

/// `FRAMEWRIGHT_MUTATIONS` asks for a longer run.
#[test]
fn a_damaged_script_loads_or_gives_problems_that_point_into_it() {
    let rounds = std::env::var("FRAMEWRIGHT_MUTATIONS").map_or(100, |rounds| rounds.parse().unwrap());
    let (good, mut accepted) = (SCRIPTS.concat(), 0);
    for seed in 0..rounds {
        let text = damaged(&good, &mut fastrand::Rng::with_seed(seed));
        let mut library = Library::new();
        library.load_text("damaged.os", &text);
        // No folder holds the shaders, so they are only absent, and few need compiling.
        let problems = library.check(Strictness::SyntaxOnly);
        for problem in &problems {
            let position = problem.position().unwrap_or_else(|| panic!("seed {seed}: {problem}"));
            assert_eq!(text.split('\n').nth(position.line as usize - 1), Some(&*position.source_line), "seed {seed}");
        }
        accepted += u64::from(problems.iter().all(|problem| problem.severity() == framewright::Severity::Warning));
    }
    assert!(accepted > 0 && accepted < rounds, "the damage must reach both outcomes");
}

#[test]
fn the_good_scripts_have_no_errors() {
    assert!(errors(&library("")).is_empty());
}
