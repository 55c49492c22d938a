//! What the earlier tenants of a transient's memory may still be doing when it moves in.

use super::super::cells::Cells;
use super::super::{Placement, StepIndex};
use super::PerQueue;
use super::tenancy::Tenancy;
use super::tracker::Tracked;
use crate::declared::{ResourceIndex, Structure};
use crate::resource::Access;

/// The last accesses of all the transients that one displaces.
#[derive(Clone, Copy, Default)]
pub(super) struct Leftovers {
    pub access: PerQueue<Access>,
    pub last_use: PerQueue<StepIndex>,
    /// Whether it also takes bytes that nothing in this frame held, and that the frame before may be using.
    pub takes_fresh_memory: bool,
}

pub(super) struct Aliasing<'a> {
    graph: &'a Structure,
    placement: &'a Placement,
    tenancy: Tenancy,
    /// For each resource, once it has moved in. Its other mip levels and layers may have their first uses later.
    leftovers: Vec<Option<Leftovers>>,
}

impl<'a> Aliasing<'a> {
    pub fn new(graph: &'a Structure, placement: &'a Placement) -> Self {
        let tenancy = Tenancy::new(placement.heaps.len());
        Self { graph, placement, tenancy, leftovers: vec![None; graph.resources.len()] }
    }

    /// The first call for a transient moves it in.
    pub fn leftovers(&mut self, transient: ResourceIndex, cells: &Cells<Tracked>) -> Leftovers {
        if let Some(known) = self.leftovers[transient.get()] {
            return known;
        }
        let mut left = Leftovers::default();
        let slot = self.placement.slot(transient).expect("transients in use are placed");
        left.takes_fresh_memory = self.tenancy.move_in(transient, slot, |displaced| {
            for cell in cells.values(displaced, self.graph[displaced].whole()) {
                let queue = cell.pending.queue;
                left.access[queue] |= cell.pending.access;
                left.last_use[queue] = left.last_use[queue].max(cell.last_use);
            }
        });
        self.leftovers[transient.get()] = Some(left);
        left
    }
}
