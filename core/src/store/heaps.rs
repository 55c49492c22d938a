//! The heaps that transients live in, shared by all plans and all frames in flight.

use rustc_hash::FxHashMap;

use super::Graveyard;
use crate::Result;
use crate::backend::{
    Device, FrameId, HeapId, HeapSpec, Memory, MemoryClass, MemoryNeed, Object, ResourceId, ResourceSpec,
};
use crate::declared::Names;
use crate::plan::{Blame, Plan};
use crate::resource::Access;

/// An effect that runs now and then finds its memory still there for this long.
const MAX_IDLE_FRAMES: u64 = 120;
/// Beyond the present plan's own, this many textures and buffers are kept for others.
const SPARE_RESOURCES: usize = 256;
const MAX_REMEMBERED_NEEDS: usize = 4096;

struct Heap {
    id: HeapId,
    need: MemoryNeed,
    last_used: FrameId,
    /// The last frame that needed most of it.
    last_filled: FrameId,
    resources: FxHashMap<(u64, ResourceSpec), (ResourceId, FrameId)>,
}

impl Heap {
    fn bury(self, graveyard: &mut Graveyard) {
        self.resources.into_values().for_each(|(id, _)| graveyard.bury(Object::Resource(id)));
        graveyard.bury(Object::Heap(self.id));
    }

    fn suits(&self, need: &MemoryNeed, frame: FrameId) -> bool {
        let is_wasteful = !is_mostly(need.bytes, self.need.bytes) && self.last_filled.0 + MAX_IDLE_FRAMES < frame.0;
        self.need.bytes >= need.bytes && self.need.alignment >= need.alignment && !is_wasteful
    }
}

fn is_mostly(part: u64, whole: u64) -> bool {
    part >= whole - whole / 8
}

#[derive(Default)]
pub(crate) struct Heaps {
    /// By class, and by place among a plan's heaps of that class.
    heaps: FxHashMap<(MemoryClass, usize), Heap>,
    needs: FxHashMap<ResourceSpec, MemoryNeed>,
    keys: Vec<(MemoryClass, usize)>,
    /// The resource in each slot of the present plan.
    pub slots: Vec<ResourceId>,
    /// The size of the heaps that the present plan uses.
    pub bytes_in_use: u64,
    /// What the frames so far may still be doing to the heaps.
    pub pending: Access,
}

impl Heaps {
    pub fn memory_need(&mut self, spec: &ResourceSpec, device: &mut dyn Device) -> Result<MemoryNeed> {
        if let Some(&need) = self.needs.get(spec) {
            return Ok(need);
        }
        if self.needs.len() >= MAX_REMEMBERED_NEEDS {
            self.needs.clear();
        }
        let need = device.memory_need(spec)?;
        self.needs.insert(*spec, need);
        Ok(need)
    }

    /// Finds or makes all the heaps and resources of a plan.
    pub fn provide(
        &mut self,
        plan: &Plan,
        names: &Names,
        frame: FrameId,
        device: &mut dyn Device,
        graveyard: &mut Graveyard,
    ) -> Result<()> {
        let blame = |error, tenant| Blame(names).resource(error, &plan.graph, tenant);
        let slots = &plan.placement.slots;
        self.keys.clear();
        self.bytes_in_use = 0;
        for (index, spec) in plan.placement.heaps.iter().enumerate() {
            let class = spec.need.class;
            let key = (class, self.keys.last().filter(|last| last.0 == class).map_or(0, |last| last.1 + 1));
            self.keys.push(key);
            self.bytes_in_use += self.provide_heap(key, spec, frame, device, graveyard).map_err(|error| {
                blame(error, slots.iter().find(|slot| slot.heap == index).expect("a heap has a slot").first_tenant)
            })?;
        }
        self.slots.clear();
        for slot in slots {
            let heap = self.heaps.get_mut(&self.keys[slot.heap]).expect("the heap was just provided");
            let (id, last_used) = match heap.resources.entry((slot.offset, slot.spec)) {
                std::collections::hash_map::Entry::Occupied(entry) => entry.into_mut(),
                std::collections::hash_map::Entry::Vacant(entry) => {
                    let name = names.resource(plan.graph[slot.first_tenant].origin);
                    let memory = Memory::Placed { heap: heap.id, offset: slot.offset };
                    entry.insert((
                        device
                            .create_resource(name, &slot.spec, memory)
                            .map_err(|error| blame(error, slot.first_tenant))?,
                        frame,
                    ))
                }
            };
            *last_used = frame;
            self.slots.push(*id);
        }
        self.drop_surplus(frame, graveyard);
        Ok(())
    }

    fn provide_heap(
        &mut self,
        key: (MemoryClass, usize),
        spec: &HeapSpec,
        frame: FrameId,
        device: &mut dyn Device,
        graveyard: &mut Graveyard,
    ) -> Result<u64> {
        if let Some(heap) = self.heaps.get_mut(&key).filter(|heap| heap.suits(&spec.need, frame)) {
            heap.last_used = frame;
            if is_mostly(spec.need.bytes, heap.need.bytes) {
                heap.last_filled = frame;
            }
            return Ok(heap.need.bytes);
        }
        if let Some(old) = self.heaps.remove(&key) {
            old.bury(graveyard);
            // If the GPU is idle, the old heap and the new need not exist at once.
            graveyard.destroy_retired(device.retired()?, device);
        }
        tracing::debug!(bytes = spec.need.bytes, "a heap is allocated");
        let id = device.create_heap(spec)?;
        self.heaps.insert(
            key,
            Heap { id, need: spec.need, last_used: frame, last_filled: frame, resources: FxHashMap::default() },
        );
        Ok(spec.need.bytes)
    }

    /// Keeps the pool bounded when every frame wants something new, as while a window is being resized.
    fn drop_surplus(&mut self, frame: FrameId, graveyard: &mut Graveyard) {
        let is_recent = |last_used: FrameId| last_used.0 + 1 >= frame.0;
        let (mut idle_bytes, mut resources) = (0, 0);
        for heap in self.heaps.values() {
            idle_bytes += if is_recent(heap.last_used) { 0 } else { heap.need.bytes };
            resources += heap.resources.len();
        }
        let is_crowded = resources > 2 * self.slots.len() + SPARE_RESOURCES;
        // A frame with no transients, such as one that only uploads, says nothing about what later ones need.
        if (idle_bytes > 2 * self.bytes_in_use && self.bytes_in_use > 0) || is_crowded {
            self.retain(graveyard, is_recent);
        }
    }

    pub fn sweep(&mut self, frame: FrameId, graveyard: &mut Graveyard) {
        self.retain(graveyard, |last_used| last_used.0 + MAX_IDLE_FRAMES >= frame.0);
    }

    pub fn retain(&mut self, graveyard: &mut Graveyard, keeps: impl Fn(FrameId) -> bool) {
        self.heaps.extract_if(|_, heap| !keeps(heap.last_used)).for_each(|(_, heap)| heap.bury(graveyard));
        for heap in self.heaps.values_mut() {
            heap.resources
                .extract_if(|_, (_, last_used)| !keeps(*last_used))
                .for_each(|(_, (id, _))| graveyard.bury(Object::Resource(id)));
        }
    }
}
