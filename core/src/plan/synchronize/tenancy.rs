//! Who last held each byte of the heaps.

use super::super::place::Slot;
use crate::declared::ResourceIndex;

#[derive(Clone, Copy)]
struct Stretch {
    start: u64,
    end: u64,
    tenant: ResourceIndex,
}

pub(super) struct Tenancy {
    /// For each heap, its stretches in the order of their addresses. None overlaps another.
    heaps: Vec<Vec<Stretch>>,
}

impl Tenancy {
    pub fn new(heap_count: usize) -> Self {
        Self { heaps: vec![Vec::new(); heap_count] }
    }

    /// Moves `tenant` in, and reports each one that it displaces. Says whether it also takes bytes that nothing in
    /// this frame held.
    pub fn move_in(&mut self, tenant: ResourceIndex, slot: &Slot, mut displaced: impl FnMut(ResourceIndex)) -> bool {
        let stretches = &mut self.heaps[slot.heap];
        let (start, end) = (slot.offset, slot.offset + slot.bytes);
        let first = stretches.partition_point(|stretch| stretch.end <= start);
        let count = stretches[first..].iter().take_while(|stretch| stretch.start < end).count();
        let overlapping = first..first + count;

        let mut held_bytes = 0;
        for stretch in &stretches[overlapping.clone()] {
            held_bytes += stretch.end.min(end) - stretch.start.max(start);
            displaced(stretch.tenant);
        }
        match &mut stretches[overlapping.clone()] {
            [only] if only.start == start && only.end == end => only.tenant = tenant,
            old => {
                // What sticks out at either end stays with its old tenant.
                let head = old.first().filter(|old| old.start < start).map(|&old| Stretch { end: start, ..old });
                let tail = old.last().filter(|old| old.end > end).map(|&old| Stretch { start: end, ..old });
                let new = [head, Some(Stretch { start, end, tenant }), tail];
                stretches.splice(overlapping, new.into_iter().flatten());
            }
        }
        held_bytes < slot.bytes
    }
}
