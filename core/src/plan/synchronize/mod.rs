//! Finds the barriers, and the waits between queues.
//!
//! # Method
//!
//! The steps are walked once, in order. For each subresource, `tracker.rs` remembers its layout, its queue, and the
//! accesses that may still be running. A use needs a barrier if it writes, follows a write, changes the layout or
//! changes the queue. A read after a read needs none: it widens the barrier that let the first read start.
//!
//! The first use of a transient must also wait for whatever held its memory before. `aliasing.rs` finds that.
//!
//! This file then puts each step's barriers in a batch, since each batch drains the GPU. They join the batch of an
//! earlier step if all that they wait for had been recorded before that step. It also turns uses across queues into
//! waits, and leaves out those that an earlier wait covers.
//!
//! # Example
//!
//! | Step | Uses | Needs | In the batch of |
//! |---|---|---|---|
//! | scene | draws `a` | `a`: undefined → attachment | scene |
//! | shadow | draws `b` | `b`: undefined → attachment | scene, since it waits for no step |
//! | light | samples `a` and `b`, draws `c` | `a`, `b`: draw → sample; `c`: undefined → attachment | light |
//! | measure | samples `a` in compute | Nothing: the barrier on `a` now also names compute | |
//! | glow | samples `c`, draws `d` where `b` lay | `c`: draw → sample; `d` waits for the sampling of `b` | glow |

mod aliasing;
mod ranges;
mod tenancy;
mod tracker;

use std::ops::{Index, IndexMut};

use tracker::{Needs, Release, Tracker};

use super::{Placement, Step, StepIndex};
use crate::backend::{Barrier, MemoryBarrier, Signal};
use crate::declared::{PassIndex, ResourceIndex, Span, Structure};
use crate::resource::{Access, Queue, State};

/// What comes before and after one step's passes, in this order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StepSync {
    pub wait: Option<Signal>,
    pub memory: Option<MemoryBarrier>,
    /// A run of [`Synchronization::barriers`], before the passes.
    pub barriers: Span,
    /// Another run, after them. These hand resources to the other queue.
    pub releases: Span,
    pub signals: bool,
}

/// How the frame leaves a persistent resource.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Exit {
    pub state: State,
    pub is_written: bool,
}

#[derive(Default)]
pub(crate) struct Synchronization {
    /// For each step.
    pub steps: Vec<StepSync>,
    pub barriers: Vec<Barrier<ResourceIndex>>,
    /// For each resource.
    pub exits: Vec<Exit>,
}

pub(super) fn synchronize(
    graph: &Structure,
    order: &[PassIndex],
    steps: &[Step],
    placement: &Placement,
) -> Synchronization {
    /// The steps that open the two queues come first, and need nothing.
    const OPENING_STEPS: usize = 2;

    let mut tracker = Tracker::new(graph, placement);
    let mut batches = Batches { steps, syncs: vec![StepSync::default(); steps.len()], open: None };
    let mut waits = Waits::default();
    for (index, step) in steps.iter().enumerate().skip(OPENING_STEPS) {
        let passes = &order[step.passes.range()];
        let mut needs = tracker.follow(StepIndex::new(index), step.queue, passes);

        let has_work = !passes.is_empty() || !needs.barriers.is_empty();
        let ends_frame = index == steps.len() - 1;
        if waits.add(&needs, has_work, ends_frame) {
            // A barrier that came before the wait would not be ordered after the other queue.
            batches.close();
        }
        if graph.settings.debugging.full_barriers && !passes.is_empty() {
            needs.memory = Some(MemoryBarrier { before: Access::ANY_WRITE, after: Access::ANY_WRITE });
            batches.close();
        }
        batches.add(&needs);
    }

    let mut sync = Synchronization { steps: batches.syncs, barriers: tracker.barriers, exits: tracker.exits };
    sync.add_releases(tracker.releases);
    sync.add_waits(&waits.list, steps);
    sync
}

/// Gathers the barriers of neighbouring steps before the first of them.
struct Batches<'a> {
    steps: &'a [Step],
    syncs: Vec<StepSync>,
    /// The last step that has barriers, while later ones can still join them.
    open: Option<StepIndex>,
}

impl Batches<'_> {
    fn close(&mut self) {
        self.open = None;
    }

    fn add(&mut self, needs: &Needs) {
        if self.open.is_some_and(|open| self.steps[open.get()].queue != needs.queue) {
            self.close();
        }
        if needs.barriers.is_empty() && needs.memory.is_none() {
            return;
        }
        let host = self.open.filter(|&open| needs.follows < open).unwrap_or(needs.step);
        self.open = Some(host);

        // The barriers of a batch's steps are neighbours in the one list, so its run only grows.
        let sync = &mut self.syncs[host.get()];
        if sync.barriers.is_empty() {
            sync.barriers.start = needs.barriers.start;
        }
        sync.barriers.end = needs.barriers.end;
        sync.memory = union(sync.memory, needs.memory);
    }
}

/// `waiter` does not start until `source`, on the other queue, has ended.
#[derive(Clone, Copy)]
struct Wait {
    waiter: StepIndex,
    source: StepIndex,
}

#[derive(Default)]
struct Waits {
    list: Vec<Wait>,
    /// The last step of the other queue that each has waited for.
    awaited: PerQueue<Option<StepIndex>>,
    last_compute_work: Option<StepIndex>,
}

impl Waits {
    /// Says whether the step gets a wait.
    fn add(&mut self, needs: &Needs, has_work: bool, ends_frame: bool) -> bool {
        let mut source = needs.awaits;
        if needs.queue == Queue::Compute && has_work {
            // Only the main queue is ordered after the frame before, so the other one starts behind it.
            source = source.max(Some(StepIndex::opening(Queue::Main)));
            self.last_compute_work = Some(needs.step);
        } else if ends_frame {
            // The frame retires when its main queue is done.
            source = source.max(self.last_compute_work);
        }
        let Some(source) = source.filter(|&source| Some(source) > self.awaited[needs.queue]) else { return false };
        self.awaited[needs.queue] = Some(source);
        self.list.push(Wait { waiter: needs.step, source });
        true
    }
}

impl Synchronization {
    fn add_releases(&mut self, mut releases: Vec<Release>) {
        releases.sort_by_key(|release| release.after_step);
        for of_one_step in releases.chunk_by(|one, next| one.after_step == next.after_step) {
            let start = self.barriers.len();
            self.barriers.extend(of_one_step.iter().map(|release| release.barrier));
            let step = of_one_step[0].after_step;
            self.steps[step.get()].releases = Span::new(start..self.barriers.len());
        }
    }

    fn add_waits(&mut self, waits: &[Wait], steps: &[Step]) {
        // Each queue's waits name ever later steps of the other, so counting them numbers the signals.
        let mut signal_counts = PerQueue::default();
        for &Wait { waiter, source } in waits {
            let signal_count = &mut signal_counts[steps[source.get()].queue];
            self.steps[source.get()].signals = true;
            self.steps[waiter.get()].wait = Some(Signal(*signal_count));
            *signal_count += 1;
        }
    }
}

/// One barrier that does the work of both.
fn union(one: Option<MemoryBarrier>, other: Option<MemoryBarrier>) -> Option<MemoryBarrier> {
    let (Some(one), Some(other)) = (one, other) else { return one.or(other) };
    Some(MemoryBarrier { before: one.before | other.before, after: one.after | other.after })
}

/// A value for each of the two queues.
#[derive(Clone, Copy, Default)]
struct PerQueue<T>([T; 2]);

impl<T> Index<Queue> for PerQueue<T> {
    type Output = T;

    fn index(&self, queue: Queue) -> &T {
        &self.0[queue as usize]
    }
}

impl<T> IndexMut<Queue> for PerQueue<T> {
    fn index_mut(&mut self, queue: Queue) -> &mut T {
        &mut self.0[queue as usize]
    }
}
