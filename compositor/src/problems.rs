//! Lists of problems that stay short, however often a script repeats a fault.

use framewright::Diagnostic;

use crate::limits::MAX_PROBLEMS;
use crate::problem::Problem;

/// Keeps a list of problems short enough to read, and cheap to make.
pub(crate) fn note(problems: &mut Vec<Problem>, problem: Problem) {
    let room = if problem.is_fatal() && !problems.iter().any(Problem::is_fatal) { usize::MAX } else { MAX_PROBLEMS };
    if problems.len() < room {
        problems.push(problem);
    }
}

/// Holds each problem once, at its gravest.
#[derive(Default)]
pub(crate) struct Problems {
    list: Vec<Problem>,
    /// The list's length when repeats were last dropped.
    distinct: usize,
}

impl Problems {
    pub fn push(&mut self, problem: Problem) {
        self.list.push(problem);
        if self.list.len() > 2 * self.distinct.max(MAX_PROBLEMS) {
            self.drop_repeats();
        }
    }

    /// In the order of their places.
    pub fn into_vec(mut self) -> Vec<Problem> {
        self.drop_repeats();
        self.list
    }

    /// The same, as users get them.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.into_vec().into_iter().map(Diagnostic::from).collect()
    }

    fn drop_repeats(&mut self) {
        self.list.sort_by(|a, b| (a.spot(), a.message(), b.severity()).cmp(&(b.spot(), b.message(), a.severity())));
        self.list.dedup_by(|later, first| (later.spot(), later.message()) == (first.spot(), first.message()));
        self.distinct = self.list.len();
    }
}

impl Extend<Problem> for Problems {
    fn extend<I: IntoIterator<Item = Problem>>(&mut self, problems: I) {
        problems.into_iter().for_each(|problem| self.push(problem));
    }
}
