//! Finds every problem in a library, with no GPU.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::Library;
use crate::library::{Entry, Table};
use crate::link::Linker;
use crate::problem::{Name, Problem, Severity};

/// What counts as an error in [`Library::check`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strictness {
    /// All that would stop a chain. What only a material that no checked compositor uses lacks is a warning.
    #[default]
    Full,
    /// Only what is wrong in itself. What is absent or unsupported is a warning.
    SyntaxOnly,
}

impl Library {
    /// Compiles and links the definitions of the scripts that `is_wanted` picks, and those from Rust, with all that
    /// they use. Gives each problem once, in the order of their places.
    pub fn check(&self, strictness: Strictness, is_wanted: impl Fn(&Path) -> bool) -> Vec<Problem> {
        fn wanted<'t, T>(
            table: &'t Table<T>,
            name: fn(&T) -> &Name,
            is_wanted: &impl Fn(&Path) -> bool,
        ) -> Vec<&'t Entry<T>> {
            table.0.values().filter(|entry| name(&entry.value).place.path().is_none_or(is_wanted)).collect()
        }
        let mut linker = Linker::new(self);
        for entry in wanted(&self.programs, |program| &program.name, &is_wanted) {
            linker.problems.extend(entry.problems.iter().cloned());
            linker.check_program(&entry.value);
        }
        for entry in wanted(&self.materials, |material| &material.name, &is_wanted) {
            linker.problems.extend(entry.problems.iter().cloned());
            linker.check_material(&entry.value);
        }
        // Scripts hold many materials that only Ogre's own scene would draw.
        let soften =
            |problem: Problem| if problem.severity() == Severity::Unsupported { problem.softened() } else { problem };
        let mut problems: Vec<_> = linker.problems.drain(..).map(soften).collect();
        for entry in wanted(&self.compositors, |compositor| &compositor.name, &is_wanted) {
            linker.problems.extend(entry.problems.iter().cloned());
            linker.techniques(&entry.value);
        }
        problems.append(&mut linker.problems);
        problems.extend(
            self.loose_problems
                .iter()
                .filter(|(script, _)| is_wanted(script))
                .flat_map(|(_, problems)| problems.iter().cloned()),
        );
        if strictness == Strictness::SyntaxOnly {
            problems = problems
                .into_iter()
                .map(|problem| if problem.severity() < Severity::Error { problem.softened() } else { problem })
                .collect();
        }
        distinct(problems)
    }
}

/// Sorts by place, and keeps the gravest of each problem that was met several times.
pub(crate) fn distinct(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity()));
    let mut seen = FxHashSet::default();
    let keep: Vec<_> = problems.iter().map(|problem| seen.insert((problem.spot(), problem.message()))).collect();
    let mut problems: Vec<_> =
        problems.iter().zip(keep).filter(|(_, is_first)| *is_first).map(|(problem, _)| problem.clone()).collect();
    problems.sort_by(|a, b| (a.spot(), a.message()).cmp(&(b.spot(), b.message())));
    problems
}
