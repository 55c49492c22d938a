//! When each resource needs its memory, and what it is used for.

use super::{Step, StepIndex};
use crate::declared::{PassIndex, Structure, Use};
use crate::resource::{Access, Queue};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lifetime {
    pub first: StepIndex,
    pub last: StepIndex,
    /// Every access in the frame.
    pub access: Access,
}

/// For each resource; `None` if no pass that runs uses it.
pub(crate) struct Lifetimes(pub Vec<Option<Lifetime>>);

impl Lifetimes {
    pub fn of(graph: &Structure, order: &[PassIndex], steps: &[Step]) -> Self {
        let uses_of = |step: &Step| order[step.passes.range()].iter().flat_map(|&pass| graph.uses_of(&graph[pass]));
        let windows = graph.settings.has_compute_queue.then(|| overlap_windows(graph, steps, uses_of));
        let mut lifetimes = vec![None; graph.resources.len()];
        for (index, step) in steps.iter().enumerate() {
            let (first, last) =
                windows.as_ref().map_or((StepIndex::new(index), StepIndex::new(index)), |windows| windows[index]);
            for &pass in &order[step.passes.range()] {
                for usage in graph.uses_of(&graph[pass]) {
                    let life =
                        lifetimes[usage.resource.get()].get_or_insert(Lifetime { first, last, access: usage.access });
                    *life = Lifetime {
                        first: life.first.min(first),
                        last: life.last.max(last),
                        access: life.access | usage.access,
                    };
                }
            }
        }
        Self(lifetimes)
    }
}

/// For each step, the steps that may run beside it. A step on the compute queue can start once the main queue has
/// done what it reads, and need not end until the main queue wants what it touched.
///
/// Sharing memory within that window would be safe, since barriers see to that, but would serialise the queues.
fn overlap_windows<'a, I: Iterator<Item = &'a Use>>(
    graph: &Structure,
    steps: &[Step],
    uses_of: impl Fn(&Step) -> I,
) -> Vec<(StepIndex, StepIndex)> {
    let mut windows: Vec<_> = (0..steps.len()).map(|index| (StepIndex::new(index), StepIndex::new(index))).collect();
    let mut sweep = |indices: &mut dyn Iterator<Item = usize>,
                     edge: usize,
                     nearer: fn(usize, usize) -> usize,
                     set: fn(&mut (StepIndex, StepIndex), usize)| {
        let (mut main_use, mut bound) = (vec![edge; graph.resources.len()], edge);
        for index in indices {
            for usage in uses_of(&steps[index]) {
                match steps[index].queue {
                    Queue::Main => main_use[usage.resource.get()] = index,
                    Queue::Compute => bound = nearer(bound, main_use[usage.resource.get()]),
                }
            }
            if steps[index].queue == Queue::Compute {
                set(&mut windows[index], bound);
            }
        }
    };
    sweep(&mut (0..steps.len()), 0, usize::max, |window, after| window.0 = StepIndex::new(after + 1));
    sweep(&mut (0..steps.len()).rev(), steps.len() - 1, usize::min, |window, before| {
        window.1 = StepIndex::new(before - 1)
    });
    windows
}
