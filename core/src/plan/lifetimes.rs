//! When each resource needs its memory, and what it is used for.

use std::ops::Index;

use super::{Step, StepIndex};
use crate::declared::{PassIndex, ResourceIndex, Structure, Use};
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

impl Index<ResourceIndex> for Lifetimes {
    type Output = Option<Lifetime>;

    fn index(&self, resource: ResourceIndex) -> &Option<Lifetime> {
        &self.0[resource.get()]
    }
}

impl Lifetimes {
    pub fn of(graph: &Structure, order: &[PassIndex], steps: &[Step]) -> Self {
        let windows = graph.settings.has_compute_queue.then(|| overlap_windows(graph, order, steps));
        let mut lifetimes = vec![None; graph.resources.len()];
        for (index, step) in steps.iter().enumerate() {
            let Window { first, last } = windows.as_ref().map_or(Window::of_one_step(index), |windows| windows[index]);
            for &Use { resource, access, .. } in uses_of(graph, order, step) {
                let life = lifetimes[resource.get()].get_or_insert(Lifetime { first, last, access });
                life.first = life.first.min(first);
                life.last = life.last.max(last);
                life.access |= access;
            }
        }
        Self(lifetimes)
    }
}

fn uses_of<'a>(graph: &'a Structure, order: &'a [PassIndex], step: &Step) -> impl Iterator<Item = &'a Use> + use<'a> {
    order[step.passes.range()].iter().flat_map(|&pass| graph.uses_of(&graph[pass]))
}

/// The steps that may run beside one, both included.
#[derive(Clone, Copy)]
struct Window {
    first: StepIndex,
    last: StepIndex,
}

impl Window {
    fn of_one_step(index: usize) -> Self {
        Self { first: StepIndex::new(index), last: StepIndex::new(index) }
    }
}

/// A window for each step. A step on the compute queue can start once the main queue has done what it reads, and need
/// not end until the main queue wants what it touched.
///
/// Sharing memory within that window would be safe, since barriers see to that, but would serialise the queues.
fn overlap_windows(graph: &Structure, order: &[PassIndex], steps: &[Step]) -> Vec<Window> {
    let mut windows: Vec<_> = (0..steps.len()).map(Window::of_one_step).collect();

    // Going forward: the last main step that the compute queue has had to wait for.
    let mut awaited = 0;
    let mut last_main_use = vec![awaited; graph.resources.len()];
    for (index, step) in steps.iter().enumerate() {
        let resources = uses_of(graph, order, step).map(|usage| usage.resource.get());
        if step.queue == Queue::Main {
            resources.for_each(|resource| last_main_use[resource] = index);
        } else {
            awaited = resources.map(|resource| last_main_use[resource]).fold(awaited, usize::max);
            windows[index].first = StepIndex::new(awaited + 1);
        }
    }

    // Going back: the first main step that will wait for the compute queue.
    let mut waiter = steps.len() - 1;
    let mut next_main_use = vec![waiter; graph.resources.len()];
    for (index, step) in steps.iter().enumerate().rev() {
        let resources = uses_of(graph, order, step).map(|usage| usage.resource.get());
        if step.queue == Queue::Main {
            resources.for_each(|resource| next_main_use[resource] = index);
        } else {
            waiter = resources.map(|resource| next_main_use[resource]).fold(waiter, usize::min);
            windows[index].last = StepIndex::new(waiter - 1);
        }
    }
    windows
}
