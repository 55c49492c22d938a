//! The GPU's copies of persistent resources, and the state that the last frame left each in.

use rustc_hash::FxHashMap;

use super::Graveyard;
use crate::Result;
use crate::backend::{Device, Memory, Object, ResourceId, ResourceSpec};
use crate::declared::ExternalSource;
use crate::resource::{Identity, IdentityKey, State, Watch};

#[derive(Clone, Copy, Default)]
struct Side {
    id: Option<ResourceId>,
    state: State,
    is_written: bool,
}

struct Entry {
    watch: Watch,
    spec: ResourceSpec,
    /// Only a history uses the second.
    sides: [Side; 2],
}

impl Entry {
    fn ids(&self) -> impl Iterator<Item = ResourceId> + use<> {
        self.sides.into_iter().filter_map(|side| side.id)
    }
}

#[derive(Default)]
pub(crate) struct Persistents {
    entries: FxHashMap<IdentityKey, Entry>,
    /// Those of histories whose description has changed.
    outgrown: Vec<ResourceId>,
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
        let entry = self.entries.entry(identity.key()).or_insert_with(|| Entry {
            watch: identity.watch(),
            spec,
            sides: Default::default(),
        });
        if entry.spec != spec {
            self.outgrown.extend(entry.ids());
            (entry.spec, entry.sides) = (spec, Default::default());
        }
        let side = entry.sides[locate(source).map_or(0, |(_, side)| side)];
        (side.state, side.is_written)
    }

    pub fn is_written(&self, key: IdentityKey) -> bool {
        self.entries.get(&key).is_some_and(|entry| entry.sides[0].is_written)
    }

    fn entry(&mut self, key: IdentityKey) -> &mut Entry {
        self.entries.get_mut(&key).expect("nothing is swept between declaring and recording")
    }

    pub fn provide(&mut self, source: ExternalSource, name: &str, device: &mut dyn Device) -> Result<ResourceId> {
        let (key, side) = match source {
            ExternalSource::Imported(id) => return Ok(id),
            _ => locate(source).expect("it is not imported"),
        };
        let Entry { spec, sides, .. } = self.entry(key);
        let spec = &ResourceSpec::new(spec.desc, spec.usage);
        match sides[side].id {
            Some(id) => Ok(id),
            None => Ok(*sides[side].id.insert(device.create_resource(name, spec, Memory::Own)?)),
        }
    }

    /// Notes how a recorded frame leaves a resource. A history's previous side must come before its next.
    pub fn commit(&mut self, source: ExternalSource, state: State, was_written: bool) {
        let Some((key, side)) = locate(source) else { return };
        let sides = &mut self.entry(key).sides;
        sides[side].state = state;
        sides[side].is_written |= was_written;
        if side == 1 && was_written {
            sides.swap(0, 1);
            sides[1].is_written = false;
        }
    }

    pub fn sweep(&mut self, graveyard: &mut Graveyard, drops_all: bool) {
        let dropped = self.entries.extract_if(|_, entry| drops_all || !entry.watch.is_alive());
        for id in dropped.flat_map(|(_, entry)| entry.ids()).chain(self.outgrown.drain(..)) {
            graveyard.bury(Object::Resource(id));
        }
    }
}
