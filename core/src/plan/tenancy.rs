//! Who last held each byte of the heaps.

use super::place::Slot;
use crate::declared::ResourceIndex;

#[derive(Clone, Copy)]
struct Stretch {
    start: u64,
    end: u64,
    tenant: ResourceIndex,
}

/// For each heap, its stretches in order.
pub(super) struct Tenancy(Vec<Vec<Stretch>>);

impl Tenancy {
    pub fn new(heaps: usize) -> Self {
        Self(vec![Vec::new(); heaps])
    }

    /// Moves `tenant` in, and reports each one that it displaces. Says whether it also takes bytes that nothing in
    /// this frame held.
    pub fn move_in(&mut self, tenant: ResourceIndex, slot: &Slot, mut displaced: impl FnMut(ResourceIndex)) -> bool {
        let (stretches, start, end) = (&mut self.0[slot.heap], slot.offset, slot.offset + slot.bytes);
        let first = stretches.partition_point(|stretch| stretch.end <= start);
        let overlapping = first..first + stretches[first..].iter().take_while(|stretch| stretch.start < end).count();
        let mut held = 0;
        for stretch in &stretches[overlapping.clone()] {
            held += stretch.end.min(end) - stretch.start.max(start);
            displaced(stretch.tenant);
        }
        match &mut stretches[overlapping.clone()] {
            [only] if (only.start, only.end) == (start, end) => only.tenant = tenant,
            old => {
                let head = old.first().filter(|old| old.start < start).map(|&old| Stretch { end: start, ..old });
                let tail = old.last().filter(|old| old.end > end).map(|&old| Stretch { start: end, ..old });
                stretches.splice(overlapping, [head, Some(Stretch { start, end, tenant }), tail].into_iter().flatten());
            }
        }
        held < slot.bytes
    }
}
