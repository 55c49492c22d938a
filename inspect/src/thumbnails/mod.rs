//! Takes pictures in one frame of the textures that the frame before described.

mod paint;
mod reduce;

use std::collections::HashMap;

use framewright::report::Fate;
use framewright::{Graph, Report, Tap};
use reduce::{Reduced, Reducer};

use crate::Thumbnail;

const MAX_THUMBNAILS: usize = 4096;
const MAX_LAYERS: usize = 16;

/// The names of a pass and of a texture that it writes, and how many such writes came before.
/// It finds a write again in a frame that has more passes or fewer.
type Key = (Option<String>, String, usize);

#[derive(Default)]
struct Keys(HashMap<(Option<String>, String), usize>);

impl Keys {
    fn next(&mut self, tap: &Tap) -> Key {
        let (pass, resource) = (tap.pass.clone().map(|(_, name)| name), tap.resource.1.clone());
        let count = self.0.entry((pass.clone(), resource.clone())).or_default();
        *count += 1;
        (pass, resource, *count - 1)
    }
}

#[derive(Default)]
pub(crate) struct Thumbnails {
    reducer: Reducer,
    /// Each write of the described frame, with its declared pass and resource.
    writes: HashMap<Key, (Option<usize>, usize)>,
    pending: Vec<(Thumbnail, Option<Reduced>)>,
}

impl Thumbnails {
    /// Notes the writes of the frame that the report will describe, and leaves it as it is.
    pub fn survey(&mut self, graph: &mut Graph<'_>) {
        let mut keys = Keys::default();
        self.writes.clear();
        graph.tap(|_, tap| {
            self.writes.insert(keys.next(tap), (tap.pass.as_ref().map(|pass| pass.0), tap.resource.0));
        });
    }

    /// Adds the passes that read each write which is in `report` too.
    pub fn declare(&mut self, graph: &mut Graph<'_>, report: &Report) {
        let side = match self.writes.len() {
            ..=64 => 256,
            65..=512 => 128,
            _ => 48,
        };
        let (mut keys, places) = (Keys::default(), places(report));
        self.pending.clear();
        graph.tap(|graph, tap| {
            let Some(&(declared, resource)) = self.writes.get(&keys.next(tap)) else { return };
            // Reading what a culled pass writes would make it run.
            let Some(pass) = declared.map_or(Some(None), |declared| places.get(&declared).copied().map(Some)) else {
                return;
            };
            let (mip, room) = (tap.range.mip, MAX_THUMBNAILS - self.pending.len());
            for layer in tap.range.layer_indices().take(MAX_LAYERS.min(room)) {
                let blank = Thumbnail { pass, resource, mip, layer, ..Thumbnail::default() };
                self.pending.push(match self.reducer.declare(graph, tap, tap.texture.mip(mip).layer(layer), side) {
                    Ok(reduced) => (blank, Some(reduced)),
                    Err(error) => (Thumbnail { note: error.to_string(), ..blank }, None),
                });
            }
        });
    }

    /// The pictures, once their frame has retired.
    pub fn collect(&mut self) -> impl Iterator<Item = Thumbnail> {
        self.pending.drain(..).filter_map(|(blank, reduced)| match reduced {
            Some(reduced) => paint::paint(&reduced, blank),
            None => Some(blank),
        })
    }
}

/// For each declared pass that was needed, the last of the report's passes that does its work.
fn places(report: &Report) -> HashMap<usize, usize> {
    let needed =
        report.passes.iter().enumerate().filter(|(_, pass)| !matches!(pass.fate, Fate::Culled | Fate::Skipped));
    needed.filter(|(_, pass)| !pass.added).map(|(place, pass)| (pass.declared, place)).collect()
}
