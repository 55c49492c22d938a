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
    /// Writers that are culled. A read that moved past one would bring it back.
    unread_writers: Vec<PassIndex>,
}

/// It counts only the passes that run, and does not tell a texture's levels and layers apart.
pub(super) struct Flow(Vec<History>);

impl Flow {
    pub fn of(graph: &Structure, fates: &[Fate]) -> Self {
        let mut histories = vec![History::default(); graph.resources.len()];
        for (index, (pass, &fate)) in graph.passes.iter().zip(fates).enumerate() {
            for usage in pass.uses.range().filter(|_| !pass.is_skipped()) {
                let (history, pass) = (&mut histories[graph.uses[usage].resource.get()], PassIndex::new(index));
                let writer = graph.uses[usage].contents.writes().then_some(pass);
                if fate == Fate::Runs {
                    history.events.push(Event { pass, usage });
                    history.writers.extend(writer);
                } else {
                    history.unread_writers.extend(writer);
                }
            }
        }
        Self(histories)
    }

    /// The last pass before `reader` that writes `resource`.
    pub fn writer(&self, resource: ResourceIndex, reader: PassIndex) -> Option<PassIndex> {
        last_before(&self.0[resource.get()].writers, reader)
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

    /// Whether a pass after `start`, up to and including `end`, writes `resource`, even if nothing reads that.
    pub fn changes(&self, resource: ResourceIndex, start: PassIndex, end: PassIndex) -> bool {
        let (History { writers, unread_writers, .. }, next) = (&self.0[resource.get()], PassIndex::new(end.get() + 1));
        last_before(writers, next).max(last_before(unread_writers, next)) > Some(start)
    }

    /// Each use that reads, with its resource.
    pub fn reads<'a>(&'a self, graph: &'a Structure) -> impl Iterator<Item = (ResourceIndex, Event)> + 'a {
        let events = self.0.iter().flat_map(|history| history.events.iter().copied());
        events
            .filter(|event| graph.uses[event.usage].contents.reads())
            .map(|event| (graph.uses[event.usage].resource, event))
    }
}

fn last_before(passes: &[PassIndex], end: PassIndex) -> Option<PassIndex> {
    passes[..passes.partition_point(|&pass| pass < end)].last().copied()
}
