//! Who writes each resource, and who reads what they wrote.

use super::super::Fate;
use crate::declared::{Contents, PassIndex, ResourceIndex, Structure};

/// One pass's use of a resource.
#[derive(Clone, Copy, Debug)]
pub(super) struct Event {
    pub pass: PassIndex,
    /// An index into `Structure::uses`.
    pub usage: usize,
}

#[derive(Clone, Default)]
struct History {
    events: Vec<Event>,
    writers: Vec<PassIndex>,
}

/// It counts only the passes that run, and does not tell a texture's levels and layers apart.
pub(super) struct Flow(Vec<History>);

impl Flow {
    pub fn of(graph: &Structure, fates: &[Fate]) -> Self {
        let mut histories = vec![History::default(); graph.resources.len()];
        for (index, (pass, &fate)) in graph.passes.iter().zip(fates).enumerate() {
            for usage in pass.uses.range().filter(|_| fate == Fate::Runs && !pass.is_skipped()) {
                let (history, pass) = (&mut histories[graph.uses[usage].resource.get()], PassIndex::new(index));
                history.events.push(Event { pass, usage });
                history.writers.extend(graph.uses[usage].contents.writes().then_some(pass));
            }
        }
        Self(histories)
    }

    /// The last pass before `reader` that writes `resource`.
    pub fn writer(&self, resource: ResourceIndex, reader: PassIndex) -> Option<PassIndex> {
        let writers = &self.0[resource.get()].writers;
        writers[..writers.partition_point(|&writer| writer < reader)].last().copied()
    }

    /// The uses that need what `writer` leaves in a texture of one level and layer.
    pub fn readers<'a>(
        &'a self,
        graph: &'a Structure,
        resource: ResourceIndex,
        writer: PassIndex,
    ) -> impl Iterator<Item = Event> + Clone + 'a {
        let events = &self.0[resource.get()].events;
        let later = events[events.partition_point(|event| event.pass <= writer)..].iter().copied();
        later.take_while(|event| graph.uses[event.usage].contents != Contents::Replace)
    }

    /// Whether a pass after `start`, up to and including `end`, writes `resource`.
    pub fn changes(&self, resource: ResourceIndex, start: PassIndex, end: PassIndex) -> bool {
        self.writer(resource, PassIndex::new(end.get() + 1)).is_some_and(|writer| writer > start)
    }

    /// Each use that reads, with its resource.
    pub fn reads<'a>(&'a self, graph: &'a Structure) -> impl Iterator<Item = (ResourceIndex, Event)> + 'a {
        let events = self.0.iter().flat_map(|history| history.events.iter().copied());
        events
            .filter(|event| graph.uses[event.usage].contents.reads())
            .map(|event| (graph.uses[event.usage].resource, event))
    }
}
