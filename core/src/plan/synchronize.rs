//! Finds the barriers and the waits between queues, by following each subresource through the steps.

use super::cells::{Cells, singles};
use super::tenancy::Tenancy;
use super::{Placement, Step, StepIndex};
use crate::backend::{Barrier, Handover, MemoryBarrier, Signal};
use crate::declared::{Contents, PassIndex, Resource, ResourceIndex, Span, Structure};
use crate::resource::{Access, Layout, Queue, State, Subresources};

/// What comes before and after one step's passes, in this order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StepSync {
    pub wait: Option<Signal>,
    pub memory: Option<MemoryBarrier>,
    pub barriers: Span,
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
    pub steps: Vec<StepSync>,
    pub barriers: Vec<Barrier<ResourceIndex>>,
    /// For each resource.
    pub exits: Vec<Exit>,
}

/// What the next access to a subresource has to wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Pending {
    layout: Layout,
    queue: Queue,
    /// The last write, until a barrier follows it; then the reads since, each of which can see it.
    /// Empty for a transient that is still untouched.
    access: Access,
}

#[derive(Clone, Copy)]
struct Tracked {
    pending: Pending,
    last_use: StepIndex,
    /// The barrier that let the reads start. A further kind of read joins it, and needs none of its own.
    read_barrier: Option<u32>,
}

/// What the earlier tenants of a transient's memory left unfinished, on each queue.
#[derive(Clone, Copy, Default)]
struct Inheritance {
    access: [Access; 2],
    last_use: [StepIndex; 2],
    takes_fresh_memory: bool,
}

#[derive(Clone, Copy)]
struct Want {
    access: Access,
    layout: Layout,
    discards: bool,
    /// Waits for reads too, although it may only read itself.
    is_exclusive: bool,
}

/// What the step in hand needs, as its uses are gone through.
#[derive(Clone, Copy, Default)]
struct Needs {
    step: StepIndex,
    queue: Queue,
    memory: Option<MemoryBarrier>,
    /// The last step on this queue that one of its barriers waits for.
    follows: StepIndex,
    /// The last step on the other queue that it waits for.
    awaits: Option<StepIndex>,
}

struct Tracker<'a> {
    graph: &'a Structure,
    placement: &'a Placement,
    cells: Cells<Tracked>,
    tenancy: Tenancy,
    inheritances: Vec<Option<Inheritance>>,
    releases: Vec<(StepIndex, Barrier<ResourceIndex>)>,
    needs: Needs,
    out: Synchronization,
}

pub(super) fn synchronize(
    graph: &Structure,
    order: &[PassIndex],
    steps: &[Step],
    placement: &Placement,
) -> Synchronization {
    let mut tracker = Tracker::new(graph, placement, steps.len());
    let mut waits = Vec::new();
    let mut awaited: [Option<StepIndex>; 2] = [None; 2];
    let mut last_compute_work = None;
    // The last step that has barriers, while later ones can still join them.
    let mut batch: Option<StepIndex> = None;

    for (index, step) in steps.iter().enumerate().skip(2) {
        let first_barrier = tracker.out.barriers.len();
        tracker.needs = Needs { step: StepIndex::new(index), queue: step.queue, ..Needs::default() };
        match &order[step.passes.range()] {
            [] => tracker.close_queue(),
            passes => tracker.run_passes(passes),
        }
        let (mut needs, barriers) = (tracker.needs, Span::new(first_barrier..tracker.out.barriers.len()));
        if step.queue == Queue::Compute && !(step.passes.is_empty() && barriers.is_empty()) {
            // Only the main queue is ordered after the frame before, so the other one starts behind it.
            needs.awaits = needs.awaits.max(Some(StepIndex::opening(Queue::Main)));
            last_compute_work = Some(needs.step);
        } else if index == steps.len() - 1 {
            needs.awaits = needs.awaits.max(last_compute_work);
        }
        if let Some(source) = needs.awaits.filter(|&source| Some(source) > awaited[step.queue as usize]) {
            awaited[step.queue as usize] = Some(source);
            waits.push((needs.step, source));
            batch = None;
        }
        if graph.settings.debugging.full_barriers && !step.passes.is_empty() {
            needs.memory = Some(MemoryBarrier { before: Access::ANY_WRITE, after: Access::ANY_WRITE });
            batch = None;
        }
        batch = batch.filter(|batch| steps[batch.get()].queue == step.queue);
        if !barriers.is_empty() || needs.memory.is_some() {
            let host = *batch.insert(batch.filter(|&batch| needs.follows < batch).unwrap_or(needs.step));
            tracker.out.steps[host.get()].add(barriers, needs.memory);
        }
    }
    tracker.finish(steps, &waits)
}

fn join(a: Option<MemoryBarrier>, b: Option<MemoryBarrier>) -> Option<MemoryBarrier> {
    a.into_iter().chain(b).reduce(|a, b| MemoryBarrier { before: a.before | b.before, after: a.after | b.after })
}

impl StepSync {
    fn add(&mut self, barriers: Span, memory: Option<MemoryBarrier>) {
        self.barriers = Span {
            start: if self.barriers.is_empty() { barriers.start } else { self.barriers.start },
            end: barriers.end,
        };
        self.memory = join(self.memory, memory);
    }
}

impl Tracked {
    fn at_entry(resource: &Resource) -> Self {
        let State { access, layout, queue } = resource.external.map(|external| external.entry).unwrap_or_default();
        let layout = resource.texture().map_or(Layout::General, |_| layout);
        Self { pending: Pending { layout, queue, access }, last_use: StepIndex::opening(queue), read_barrier: None }
    }
}

impl<'a> Tracker<'a> {
    fn new(graph: &'a Structure, placement: &'a Placement, steps: usize) -> Self {
        let resources = graph.resources.len();
        Self {
            graph,
            placement,
            cells: Cells::new(graph, Tracked::at_entry),
            tenancy: Tenancy::new(placement.heaps.len()),
            inheritances: vec![None; resources],
            releases: Vec::new(),
            needs: Needs::default(),
            out: Synchronization {
                steps: vec![StepSync::default(); steps],
                barriers: Vec::with_capacity(graph.uses.len()),
                exits: vec![Exit::default(); resources],
            },
        }
    }

    fn run_passes(&mut self, passes: &[PassIndex]) {
        for (position, &pass) in passes.iter().enumerate() {
            for usage in self.graph.uses_of(&self.graph[pass]) {
                self.out.exits[usage.resource.get()].is_written |= usage.contents.writes();
                // Within a render pass, the API orders the accesses to its attachments.
                if position == 0 || !usage.role.is_attachment() {
                    let (access, layout) = (usage.access, self.graph[usage.resource].layout_for(usage.access));
                    self.access(
                        usage.resource,
                        usage.range,
                        Want {
                            access,
                            layout,
                            discards: usage.contents == Contents::Replace,
                            is_exclusive: access.writes(),
                        },
                    );
                }
            }
        }
    }

    /// Leaves the external resources that end on this queue as the host, or the next frame, expects them.
    fn close_queue(&mut self) {
        for (index, resource) in self.graph.resources.iter().enumerate() {
            let Some(external) = resource.external.filter(|_| !resource.has_no_area()) else { continue };
            let (index, whole) = (ResourceIndex::new(index), resource.whole());
            if external.exit.map_or(Queue::Main, |exit| exit.queue) != self.needs.queue {
                continue;
            }
            let latest = *self
                .cells
                .values(index, whole)
                .max_by_key(|cell| cell.last_use)
                .expect("a resource has a subresource");
            let Pending { layout, access, .. } = latest.pending;
            let is_untouched = latest.last_use <= StepIndex::opening(Queue::Compute);
            match external.exit {
                // Where the host writes both before and after, it counts on the frame to put those in order.
                Some(exit) if is_untouched && exit == external.entry && !exit.access.writes() => {}
                Some(exit) => {
                    let layout = if exit.layout == Layout::Undefined || resource.texture().is_none() {
                        layout
                    } else {
                        exit.layout
                    };
                    if layout != Layout::Undefined {
                        self.access(
                            index,
                            whole,
                            Want { access: exit.access, layout, discards: false, is_exclusive: exit.access.writes() },
                        );
                    }
                }
                None => {
                    let one_state = Pending { layout, access, queue: Queue::Main };
                    if self.cells.values(index, whole).any(|cell| cell.pending != one_state) {
                        self.access(index, whole, Want { access, layout, discards: false, is_exclusive: true });
                    }
                    self.out.exits[index.get()].state = State::new(access, layout);
                }
            }
        }
    }

    /// Covers the range with as few barriers as its subresources' states allow.
    #[inline]
    fn access(&mut self, resource: ResourceIndex, range: Subresources, want: Want) {
        let key = |cell: &Tracked| (cell.pending, cell.read_barrier.is_some());
        let first = key(self.cells.values(resource, range).next().expect("ranges are not empty"));
        if range.is_single() || self.cells.values(resource, range).all(|cell| key(cell) == first) {
            return self.access_alike(resource, range, want);
        }
        let cells: Vec<_> = singles(range).zip(self.cells.values(resource, range).map(key)).collect();
        let mut blocks: Vec<(Subresources, _)> = Vec::new();
        for run in cells.chunk_by(|a, b| a.0.mip == b.0.mip && a.1 == b.1) {
            let (row, state) = (Subresources { layers: run.len() as u16, ..run[0].0 }, run[0].1);
            match blocks.last_mut() {
                Some((block, alike))
                    if *alike == state
                        && (block.layer, block.layers, block.mip + block.mips) == (row.layer, row.layers, row.mip) =>
                {
                    block.mips += 1
                }
                _ => blocks.push((row, state)),
            }
        }
        blocks.into_iter().for_each(|(block, _)| self.access_alike(resource, block, want));
    }

    fn access_alike(&mut self, resource: ResourceIndex, range: Subresources, want: Want) {
        let latest =
            *self.cells.values(resource, range).max_by_key(|cell| cell.last_use).expect("ranges are not empty");
        let (was, Needs { step, queue, .. }) = (latest.pending, self.needs);
        let is_new = was.access.is_empty() && self.graph[resource].external.is_none();
        let stays = !is_new && was.queue == queue && was.layout == want.layout;
        let only_reads = !want.is_exclusive && !was.access.writes();
        let can_see = was.access.is_empty() || was.access.contains(want.access) || latest.read_barrier.is_some();

        if stays && ((only_reads && can_see) || was.access.is_empty()) {
            for cell in self.cells.of(resource, range) {
                let cell = &mut self.cells[cell];
                (cell.pending.access, cell.last_use) = (was.access | want.access, step);
                if let Some(barrier) = cell.read_barrier {
                    self.out.barriers[barrier as usize].after |= want.access;
                }
            }
            return;
        }

        let from = if want.discards && !stays && self.graph[resource].texture().is_some() {
            Layout::Undefined
        } else {
            was.layout
        };
        let mut barrier =
            Barrier { resource, range, before: was.access, after: want.access, from, to: want.layout, handover: None };
        if is_new {
            barrier.before = self.inherit(resource, want.access);
        } else if was.queue == queue {
            self.needs.follows = self.needs.follows.max(latest.last_use);
        } else {
            self.needs.awaits = self.needs.awaits.max(Some(latest.last_use));
            let holds_data = from != Layout::Undefined && !want.discards;
            if holds_data {
                self.releases.push((
                    latest.last_use,
                    Barrier { after: Access::empty(), handover: Some(Handover::Release), ..barrier },
                ));
            }
            // The semaphore has done the waiting, and naming our own stage chains the barrier to it.
            barrier.before = if want.access.is_empty() { Access::ANY_READ } else { want.access };
            barrier.handover = holds_data.then_some(Handover::Acquire);
        }
        let read_barrier = (!want.is_exclusive).then_some(self.out.barriers.len() as u32);
        self.out.barriers.push(barrier);
        // Reads that this barrier did not have to wait for may still be running.
        let access = if stays && only_reads { was.access | want.access } else { want.access };
        self.cells.fill(
            resource,
            range,
            Tracked { pending: Pending { layout: want.layout, queue, access }, last_use: step, read_barrier },
        );
    }

    /// What the first access to part of a transient must wait for, although it discards the contents.
    fn inherit(&mut self, resource: ResourceIndex, access: Access) -> Access {
        let Self { graph, placement, cells, tenancy, inheritances, needs, .. } = self;
        let inheritance = *inheritances[resource.get()].get_or_insert_with(|| {
            let (mut left, slot) =
                (Inheritance::default(), placement.slot(resource).expect("transients in use are placed"));
            left.takes_fresh_memory = tenancy.move_in(resource, slot, |tenant| {
                for cell in cells.values(tenant, graph[tenant].whole()) {
                    let queue = cell.pending.queue as usize;
                    left.access[queue] |= cell.pending.access;
                    left.last_use[queue] = left.last_use[queue].max(cell.last_use);
                }
            });
            left
        });
        let (ours, theirs) = (needs.queue as usize, needs.queue.other() as usize);
        let (before, crosses) = (inheritance.access[ours], !inheritance.access[theirs].is_empty());
        needs.follows = needs.follows.max(inheritance.last_use[ours]);
        if crosses {
            needs.awaits = needs.awaits.max(Some(inheritance.last_use[theirs]));
        }
        // A barrier on this resource does not flush what was written through another.
        needs.memory = join(needs.memory, before.writes().then_some(MemoryBarrier { before, after: access }));
        // Our own stage chains the barrier to the one that opens the frame, or to the semaphore.
        if inheritance.takes_fresh_memory || crosses { before | access } else { before }
    }

    fn finish(mut self, steps: &[Step], waits: &[(StepIndex, StepIndex)]) -> Synchronization {
        let out = &mut self.out;
        self.releases.sort_by_key(|(step, _)| *step);
        for releases in self.releases.chunk_by(|a, b| a.0 == b.0) {
            let start = out.barriers.len();
            out.barriers.extend(releases.iter().map(|(_, barrier)| *barrier));
            out.steps[releases[0].0.get()].releases = Span::new(start..out.barriers.len());
        }
        // Each queue's waits name ever later steps of the other, so counting them numbers the signals.
        let mut signals = [0; 2];
        for &(waiter, source) in waits {
            let count = &mut signals[steps[source.get()].queue as usize];
            out.steps[source.get()].signals = true;
            out.steps[waiter.get()].wait = Some(Signal(*count));
            *count += 1;
        }
        self.out
    }
}
