//! The GPU's copies of persistent resources, and the state that the last frame left each in.

use rustc_hash::FxHashMap;

use super::Graveyard;
use crate::Result;
use crate::backend::{Device, HeapId, HeapSpec, Memory, Object, ResourceDesc, ResourceId, ResourceSpec};
use crate::declared::ExternalSource;
use crate::resource::{Access, Identity, IdentityKey, Layout, State, TextureDesc, Watch};

#[derive(Clone, Copy)]
struct Side {
    spec: ResourceSpec,
    id: Option<ResourceId>,
    /// With a dynamic size: room for the most, in which each new size is placed.
    heap: Option<HeapId>,
    state: State,
    is_written: bool,
}

impl Side {
    fn new(spec: ResourceSpec) -> Self {
        Self { spec, id: None, heap: None, state: State::default(), is_written: false }
    }

    fn objects(self) -> impl Iterator<Item = Object> {
        self.id.map(Object::Resource).into_iter().chain(self.heap.map(Object::Heap))
    }

    /// Starts again as `spec`, in the same heap if only a dynamic size has changed.
    #[cold]
    fn change(&mut self, spec: ResourceSpec, outgrown: &mut Vec<Object>) {
        let kept_heap = self.heap.take_if(|_| room_for(spec) == room_for(self.spec));
        outgrown.extend(self.objects());
        *self = Self { heap: kept_heap, ..Self::new(spec) };
    }

    #[cold]
    fn create(&mut self, name: &str, device: &mut dyn Device) -> Result<ResourceId> {
        if let (Some(tenant), None) = (room_for(self.spec), self.heap) {
            let need = device.memory_need(&tenant)?;
            self.heap = Some(device.create_heap(&HeapSpec { need, tenant })?);
        }
        let memory = self.heap.map_or(Memory::Own, |heap| Memory::Placed { heap, offset: 0 });
        let id = device.create_resource(name, &ResourceSpec::new(self.spec.desc, self.spec.usage), memory)?;
        Ok(*self.id.insert(id))
    }
}

/// The largest that a resource of dynamic size may be.
#[inline]
fn room_for(spec: ResourceSpec) -> Option<ResourceSpec> {
    let ResourceDesc::Texture(desc) = spec.desc else { return None };
    desc.most().map(|_| ResourceSpec { desc: ResourceDesc::Texture(desc.at_most()), ..spec })
}

struct Entry {
    watch: Watch,
    /// Only a history uses the second.
    sides: [Side; 2],
}

#[derive(Default)]
pub(crate) struct Persistents {
    entries: FxHashMap<IdentityKey, Entry>,
    /// Those of histories whose description has changed.
    outgrown: Vec<Object>,
}

fn locate(source: ExternalSource) -> Option<(IdentityKey, usize)> {
    match source {
        ExternalSource::Imported(_) => None,
        ExternalSource::Persistent(key) => Some((key, 0)),
        ExternalSource::NextHistory(key) => Some((key, 1)),
    }
}

impl Persistents {
    /// The state that the resource is in, and whether it holds anything.
    pub fn declare(&mut self, identity: &Identity, source: ExternalSource, spec: ResourceSpec) -> (State, bool) {
        let new = || Entry { watch: identity.watch(), sides: [Side::new(spec); 2] };
        let entry = self.entries.entry(identity.key()).or_insert_with(new);
        let side = &mut entry.sides[locate(source).map_or(0, |(_, side)| side)];
        if side.spec != spec {
            side.change(spec, &mut self.outgrown);
        }
        if !side.is_written && room_for(spec).is_some() {
            // Its memory may have held another size. Saying so whether or not it did keeps the frames to one plan.
            return (State::new(Access::ANY_READ, Layout::Undefined), false);
        }
        (side.state, side.is_written)
    }

    pub fn is_written(&self, key: IdentityKey) -> bool {
        self.entries.get(&key).is_some_and(|entry| entry.sides[0].is_written)
    }

    /// What a history's past is like, if it has one that differs from `next` in no more than size and mip levels.
    pub fn past_for(&self, key: IdentityKey, next: ResourceSpec) -> Option<TextureDesc> {
        let past = self.entries.get(&key).map(|entry| &entry.sides[0]).filter(|side| side.is_written)?;
        let (ResourceDesc::Texture(past), ResourceDesc::Texture(next)) = (past.spec.desc, next.desc) else {
            return None;
        };
        let kind = |desc: TextureDesc| (desc.format, desc.shape, desc.layers, desc.samples);
        (kind(past) == kind(next)).then_some(past)
    }

    fn sides(&mut self, key: IdentityKey) -> &mut [Side; 2] {
        &mut self.entries.get_mut(&key).expect("nothing is swept between declaring and recording").sides
    }

    pub fn provide(&mut self, source: ExternalSource, name: &str, device: &mut dyn Device) -> Result<ResourceId> {
        let (key, side) = match source {
            ExternalSource::Imported(id) => return Ok(id),
            _ => locate(source).expect("it is not imported"),
        };
        let side = &mut self.sides(key)[side];
        side.id.map_or_else(|| side.create(name, device), Ok)
    }

    /// Notes how a recorded frame leaves a resource. A history's previous side must come before its next.
    pub fn commit(&mut self, source: ExternalSource, state: State, was_written: bool) {
        let Some((key, side)) = locate(source) else { return };
        let sides = self.sides(key);
        sides[side].state = state;
        sides[side].is_written |= was_written;
        if side == 1 && was_written {
            sides.swap(0, 1);
            sides[1].is_written = false;
        }
    }

    pub fn sweep(&mut self, graveyard: &mut Graveyard, drops_all: bool) {
        // What lies in a heap goes before it, and some of that is outgrown.
        self.outgrown.drain(..).for_each(|object| graveyard.bury(object));
        for (_, entry) in self.entries.extract_if(|_, entry| drops_all || !entry.watch.is_alive()) {
            entry.sides.into_iter().flat_map(Side::objects).for_each(|object| graveyard.bury(object));
        }
    }
}
