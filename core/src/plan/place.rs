//! Gives each transient its memory.

use rustc_hash::FxHashMap;

use super::pack::{Block, HeapSize, pack};
use super::{Blame, Lifetime, Lifetimes};
use crate::Result;
use crate::backend::{DeviceFacts, HeapSpec, MemoryNeed, ResourceSpec, Sharing};
use crate::declared::{ResourceIndex, Structure};
use crate::error::ensure;
use crate::options::Optimize;
use crate::resource::Access;

/// One texture or buffer of the back end's. Transients that are alike and lie at one address take turns in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub spec: ResourceSpec,
    pub heap: usize,
    pub offset: u64,
    pub bytes: u64,
    pub first_tenant: ResourceIndex,
}

#[derive(Default)]
pub(crate) struct Placement {
    /// Those of one class are neighbours.
    pub heaps: Vec<HeapSpec>,
    pub slots: Vec<Slot>,
    /// For each resource; `None` unless it is a transient in use.
    pub slot_of: Vec<Option<u32>>,
    /// Every access to the heaps in the frame.
    pub access: Access,
}

impl Placement {
    pub fn slot(&self, resource: ResourceIndex) -> Option<&Slot> {
        self.slot_of[resource.get()].map(|slot| &self.slots[slot as usize])
    }
}

struct Transient {
    resource: ResourceIndex,
    spec: ResourceSpec,
    need: MemoryNeed,
    life: Lifetime,
}

pub(super) fn place(
    graph: &Structure,
    lifetimes: &Lifetimes,
    facts: &DeviceFacts,
    memory_need: &mut dyn FnMut(&ResourceSpec) -> Result<MemoryNeed>,
    blame: Blame<'_>,
) -> Result<Placement> {
    let mut placement = Placement { slot_of: vec![None; graph.resources.len()], ..Placement::default() };
    let mut transients: Vec<Transient> = Vec::with_capacity(graph.resources.len());
    for (index, (resource, life)) in graph.resources.iter().zip(&lifetimes.0).enumerate() {
        let (None, Some(life)) = (resource.external, *life) else { continue };
        let (index, spec) = (ResourceIndex::new(index), ResourceSpec::new(resource.desc, life.access.usage()));
        let need = match transients.last() {
            Some(last) if last.spec == spec => last.need,
            _ => memory_need(&spec)
                .and_then(|need| check_size(need, facts))
                .map_err(|error| blame.resource(error, graph, index))?,
        };
        placement.access |= life.access;
        transients.push(Transient { resource: index, spec, need, life });
    }
    transients.sort_by_key(|transient| transient.need.class);

    let is_aliasing = graph.settings.optimize != Optimize::None && !graph.settings.debugging.no_aliasing;
    for class in transients.chunk_by(|a, b| is_aliasing && a.need.class == b.need.class) {
        place_class(class, facts, &mut placement);
    }
    Ok(placement)
}

fn check_size(need: MemoryNeed, facts: &DeviceFacts) -> Result<MemoryNeed> {
    let (bytes, most) = (need.bytes, facts.limits.heap_bytes);
    ensure!(bytes <= most, Limit, "it takes {bytes} bytes, and the device allocates at most {most} at once");
    Ok(MemoryNeed { bytes: bytes.max(1), alignment: need.alignment.next_power_of_two(), ..need })
}

fn place_class(class: &[Transient], facts: &DeviceFacts, placement: &mut Placement) {
    let largest = class.iter().map(|transient| transient.need.bytes).max().unwrap_or(1);
    let alignment = class.iter().map(|transient| transient.need.alignment).max().unwrap_or(1);
    let is_placed = facts.sharing == Sharing::Placed;
    // Storage that is shared whole is an address space with room for one block in each heap.
    let usable = facts.limits.heap_bytes.min(1 << 44) / alignment * alignment;
    let heap_size = if is_placed { usable.max(largest.next_multiple_of(alignment)) } else { largest };
    let block = |Transient { need, life, .. }: &Transient| {
        let (bytes, alignment) = if is_placed { (need.bytes, need.alignment) } else { (largest, 1) };
        Block { first: life.first.get(), last: life.last.get(), bytes, alignment }
    };
    let addresses = pack(&class.iter().map(block).collect::<Vec<_>>(), HeapSize(heap_size));

    let (mut heaps, mut slots) = (FxHashMap::default(), FxHashMap::default());
    for (&Transient { resource, spec, need, .. }, address) in class.iter().zip(addresses) {
        let slot = *slots.entry((address, spec)).or_insert_with(|| {
            let heap = *heaps.entry(address / heap_size).or_insert_with(|| {
                placement.heaps.push(HeapSpec { need: MemoryNeed { bytes: 0, alignment, ..need }, tenant: spec });
                placement.heaps.len() - 1
            });
            let (offset, heap_bytes) = (address % heap_size, &mut placement.heaps[heap].need.bytes);
            *heap_bytes = (*heap_bytes).max(offset + need.bytes);
            placement.slots.push(Slot { spec, heap, offset, bytes: need.bytes, first_tenant: resource });
            placement.slots.len() as u32 - 1
        });
        placement.slot_of[resource.get()] = Some(slot);
    }
}
