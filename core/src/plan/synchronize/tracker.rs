//! Follows each subresource from use to use, and says which barrier each use needs.

use super::super::cells::Cells;
use super::super::{Placement, StepIndex};
use super::aliasing::Aliasing;
use super::ranges::alike_blocks;
use super::{Exit, union};
use crate::backend::{Barrier, Handover, MemoryBarrier};
use crate::declared::{Contents, External, PassIndex, Resource, ResourceIndex, Role, Span, Structure};
use crate::resource::{Access, Layout, Queue, State, Subresources};

/// What the next access to a subresource has to wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Pending {
    pub layout: Layout,
    pub queue: Queue,
    /// The last write, until a barrier follows it; then the reads since, each of which can see it.
    /// Empty for a transient that is still untouched.
    pub access: Access,
}

/// All that is known of one subresource.
#[derive(Clone, Copy)]
pub(super) struct Tracked {
    pub pending: Pending,
    pub last_use: StepIndex,
    /// The index of the barrier that let the reads start. A further kind of read joins it, and needs none of its own.
    read_barrier: Option<u32>,
}

impl Tracked {
    fn at_entry(resource: &Resource) -> Self {
        let State { access, layout, queue } = resource.external.map(|external| external.entry).unwrap_or_default();
        // A buffer has no layouts, so it is always in the same one.
        let layout = if resource.texture().is_some() { layout } else { Layout::General };
        Self { pending: Pending { layout, queue, access }, last_use: StepIndex::opening(queue), read_barrier: None }
    }
}

/// What a use asks of its subresources.
#[derive(Clone, Copy)]
struct Request {
    access: Access,
    layout: Layout,
    /// It has no need of the old contents.
    discards: bool,
    /// It waits for reads too, as a write does, although it may only read itself.
    is_exclusive: bool,
}

/// What one step needs before its passes.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub step: StepIndex,
    pub queue: Queue,
    /// A run of [`Tracker::barriers`].
    pub barriers: Span,
    pub memory: Option<MemoryBarrier>,
    /// The last step on this queue that one of its barriers waits for.
    pub follows: StepIndex,
    /// The last step on the other queue that it waits for.
    pub awaits: Option<StepIndex>,
}

/// The half of a handover that the giving queue records.
pub(super) struct Release {
    pub after_step: StepIndex,
    pub barrier: Barrier<ResourceIndex>,
}

pub(super) struct Tracker<'a> {
    graph: &'a Structure,
    cells: Cells<Tracked>,
    aliasing: Aliasing<'a>,
    /// Those of the step in hand.
    needs: Needs,
    pub barriers: Vec<Barrier<ResourceIndex>>,
    pub releases: Vec<Release>,
    /// For each resource.
    pub exits: Vec<Exit>,
}

impl<'a> Tracker<'a> {
    pub fn new(graph: &'a Structure, placement: &'a Placement) -> Self {
        Self {
            graph,
            cells: Cells::new(graph, Tracked::at_entry),
            aliasing: Aliasing::new(graph, placement),
            needs: Needs::default(),
            barriers: Vec::with_capacity(graph.uses.len()),
            releases: Vec::new(),
            exits: vec![Exit::default(); graph.resources.len()],
        }
    }

    /// Goes through the next step. One with no passes closes its queue.
    pub fn follow(&mut self, step: StepIndex, queue: Queue, passes: &[PassIndex]) -> Needs {
        let first_barrier = self.barriers.len();
        self.needs = Needs { step, queue, ..Needs::default() };
        if passes.is_empty() {
            self.close_queue();
        } else {
            self.follow_passes(passes);
        }
        Needs { barriers: Span::new(first_barrier..self.barriers.len()), ..self.needs }
    }

    fn follow_passes(&mut self, passes: &[PassIndex]) {
        for (position, &pass) in passes.iter().enumerate() {
            for usage in self.graph.uses_of(&self.graph[pass]) {
                self.exits[usage.resource.get()].is_written |= usage.contents.writes();
                // Within a render pass, the API orders the accesses to its attachments.
                if (position > 0 && usage.role.is_attachment()) || usage.role == Role::Shared {
                    continue;
                }
                let request = Request {
                    access: usage.access,
                    layout: self.graph[usage.resource].layout_for(usage.access),
                    discards: usage.contents == Contents::Replace,
                    is_exclusive: usage.access.writes(),
                };
                self.access(usage.resource, usage.range, request);
            }
        }
    }

    /// Leaves the external resources that end on this queue as the host, or the next frame, expects them.
    fn close_queue(&mut self) {
        for (index, resource) in self.graph.resources.iter().enumerate() {
            let Some(external) = resource.external.filter(|_| !resource.has_no_area()) else { continue };
            let last_queue = external.exit.map_or(Queue::Main, |exit| exit.queue);
            if last_queue != self.needs.queue {
                continue;
            }
            match external.exit {
                Some(exit) => self.hand_to_host(ResourceIndex::new(index), external, exit),
                None => self.keep_for_next_frame(ResourceIndex::new(index)),
            }
        }
    }

    /// Brings an imported resource into the state that its host asked for.
    fn hand_to_host(&mut self, resource: ResourceIndex, external: External, exit: State) {
        let whole = self.graph[resource].whole();
        let latest = self.latest(resource, whole);
        let is_untouched = latest.last_use <= StepIndex::opening(Queue::Compute);
        // Where the host writes both before and after, it counts on the frame to put those in order.
        if is_untouched && exit == external.entry && !exit.access.writes() {
            return;
        }
        let takes_any_layout = exit.layout == Layout::Undefined || self.graph[resource].texture().is_none();
        let layout = if takes_any_layout { latest.pending.layout } else { exit.layout };
        if layout != Layout::Undefined {
            let request = Request { access: exit.access, layout, discards: false, is_exclusive: exit.access.writes() };
            self.access(resource, whole, request);
        }
    }

    /// Only one state is remembered for a persistent resource, so all its parts take that of the last to be used.
    fn keep_for_next_frame(&mut self, resource: ResourceIndex) {
        let whole = self.graph[resource].whole();
        let Pending { layout, access, .. } = self.latest(resource, whole).pending;
        let one_state = Pending { layout, access, queue: Queue::Main };
        if self.cells.values(resource, whole).any(|cell| cell.pending != one_state) {
            self.access(resource, whole, Request { access, layout, discards: false, is_exclusive: true });
        }
        self.exits[resource.get()].state = State::new(access, layout);
    }

    /// The subresource in the range that was used last.
    fn latest(&self, resource: ResourceIndex, range: Subresources) -> Tracked {
        *self.cells.values(resource, range).max_by_key(|cell| cell.last_use).expect("ranges are not empty")
    }

    /// Covers the range with as few barriers as its subresources' states allow.
    #[inline]
    fn access(&mut self, resource: ResourceIndex, range: Subresources, request: Request) {
        let states = || self.cells.values(resource, range).map(|cell| (cell.pending, cell.read_barrier.is_some()));
        let first = states().next();
        if range.is_single() || states().all(|state| Some(state) == first) {
            return self.access_alike(resource, range, request);
        }
        for block in alike_blocks(range, states()) {
            self.access_alike(resource, block, request);
        }
    }

    /// The same for a range whose subresources are all in one state.
    ///
    /// | The use | Gets |
    /// |---|---|
    /// | Is a transient's first | A barrier that waits for the earlier tenants of its memory |
    /// | Changes the queue | A wait, and a handover if the contents matter |
    /// | Changes the layout, writes, or follows a write | A barrier |
    /// | Reads after reads | None, if those were of its kind or `join_reads` can widen their barrier; else one |
    fn access_alike(&mut self, resource: ResourceIndex, range: Subresources, request: Request) {
        let Needs { step, queue, .. } = self.needs;
        let latest = self.latest(resource, range);
        let pending = latest.pending;

        let is_first_use = pending.access.is_empty() && self.graph[resource].external.is_none();
        let stays_in_place = !is_first_use && pending.queue == queue && pending.layout == request.layout;
        let reads_after_reads = !request.is_exclusive && !pending.access.writes();
        let can_see_last_write = pending.access.contains(request.access) || latest.read_barrier.is_some();
        let has_nothing_to_wait_for = pending.access.is_empty() || (reads_after_reads && can_see_last_write);
        if stays_in_place && has_nothing_to_wait_for {
            return self.join_reads(resource, range, pending.access, request.access);
        }

        let drops_contents = request.discards && !stays_in_place && self.graph[resource].texture().is_some();
        let mut barrier = Barrier {
            resource,
            range,
            before: pending.access,
            after: request.access,
            from: if drops_contents { Layout::Undefined } else { pending.layout },
            to: request.layout,
            handover: None,
        };
        if is_first_use {
            barrier.before = self.wait_for_earlier_tenants(resource, request.access);
        } else if pending.queue == queue {
            self.needs.follows = self.needs.follows.max(latest.last_use);
        } else {
            barrier = self.cross_queues(barrier, latest.last_use, request.discards);
        }
        let read_barrier = (!request.is_exclusive).then_some(self.barriers.len() as u32);
        self.barriers.push(barrier);

        // Reads that this barrier did not have to wait for may still be running.
        let still_running = if stays_in_place && reads_after_reads { pending.access } else { Access::empty() };
        let pending = Pending { layout: request.layout, queue, access: still_running | request.access };
        self.cells.fill(resource, range, Tracked { pending, last_use: step, read_barrier });
    }

    /// Notes an access that needs no barrier of its own, and widens any barrier that let the earlier reads start.
    fn join_reads(&mut self, resource: ResourceIndex, range: Subresources, earlier: Access, access: Access) {
        for cell in self.cells.of(resource, range) {
            let cell = &mut self.cells[cell];
            cell.pending.access = earlier | access;
            cell.last_use = self.needs.step;
            if let Some(barrier) = cell.read_barrier {
                self.barriers[barrier as usize].after |= access;
            }
        }
    }

    /// Waits for `last_use` on the other queue, which releases the contents if they matter. Gives what is left of
    /// `barrier` for this queue to record.
    fn cross_queues(
        &mut self,
        barrier: Barrier<ResourceIndex>,
        last_use: StepIndex,
        discards: bool,
    ) -> Barrier<ResourceIndex> {
        self.needs.awaits = self.needs.awaits.max(Some(last_use));
        let holds_data = barrier.from != Layout::Undefined && !discards;
        if holds_data {
            let release = Barrier { after: Access::empty(), handover: Some(Handover::Release), ..barrier };
            self.releases.push(Release { after_step: last_use, barrier: release });
        }
        // The semaphore has done the waiting, and naming our own stage chains the barrier to it.
        let before = if barrier.after.is_empty() { Access::ANY_READ } else { barrier.after };
        Barrier { before, handover: holds_data.then_some(Handover::Acquire), ..barrier }
    }

    /// What the first access to part of a transient must wait for, although it discards the contents.
    fn wait_for_earlier_tenants(&mut self, resource: ResourceIndex, access: Access) -> Access {
        let left = self.aliasing.leftovers(resource, &self.cells);
        let (this_queue, other_queue) = (self.needs.queue, self.needs.queue.other());
        let before = left.access[this_queue];
        self.needs.follows = self.needs.follows.max(left.last_use[this_queue]);
        let crosses_queues = !left.access[other_queue].is_empty();
        if crosses_queues {
            self.needs.awaits = self.needs.awaits.max(Some(left.last_use[other_queue]));
        }
        if before.writes() {
            // A barrier on this resource does not flush what was written through another.
            self.needs.memory = union(self.needs.memory, Some(MemoryBarrier { before, after: access }));
        }
        // Our own stage chains the barrier to the one that opens the frame, or to the semaphore.
        if left.takes_fresh_memory || crosses_queues { before | access } else { before }
    }
}
