//! What a render pass does to its attachments as it opens and closes.

use framewright::backend::{ClearColor, Rendering, View};
use framewright::{Load, Rect, Shape};

use super::memory::{Level, Store, positions_in};
use crate::texel::cleared;

/// The layers or slices that a render pass draws to, of one attachment.
#[derive(Clone, Copy)]
pub(super) struct Attachment {
    pub level: Level,
    resolve: Option<Level>,
    is_stored: bool,
}

#[derive(Default)]
pub(super) struct Attachments {
    pub colors: Vec<Attachment>,
    pub depth: Option<Attachment>,
    pub viewport: Rect,
    pub scissor: Rect,
    /// How many layers each draw reaches.
    pub views: u32,
    area: Rect,
}

impl Attachments {
    pub fn open(rendering: &Rendering<'_>, store: &mut Store) -> Self {
        let area = rendering.area;
        let mut start = |view: View, load: Load<ClearColor>, resolve: Option<View>, is_stored: bool| {
            let level = drawn_part(rendering, store, view);
            match load {
                Load::Clear(value) => {
                    positions_in(area, level.size[2]).for_each(|at| store.store(level, at, cleared(value)));
                }
                Load::Overwrite => store.spoil(level, Some(area)),
                Load::Keep => {}
            }
            Attachment { level, resolve: resolve.map(|view| drawn_part(rendering, store, view)), is_stored }
        };
        let colors = rendering.colors.iter().map(|it| start(it.view, it.load, it.resolve, it.store)).collect();
        let depth = rendering.depth.map(|depth| {
            let load = match depth.depth {
                Load::Clear(far) => Load::Clear(ClearColor::Float([far, 0.0, 0.0, 0.0])),
                Load::Overwrite => Load::Overwrite,
                Load::Keep => Load::Keep,
            };
            start(depth.view, load, depth.resolve.map(|resolve| resolve.view), depth.store)
        });
        let views = rendering.formats.view_mask().count_ones().max(1);
        Self { colors, depth, viewport: area, scissor: area, views, area }
    }

    /// All of a texel's samples are equal, so every mode of resolving gives the first.
    pub fn close(self, store: &mut Store) {
        for Attachment { level, resolve, is_stored } in self.colors.into_iter().chain(self.depth) {
            if let Some(target) = resolve {
                positions_in(self.area, level.size[2]).for_each(|at| store.store(target, at, store.load(level, at)));
            }
            if !is_stored {
                store.spoil(level, Some(self.area));
            }
        }
    }
}

fn drawn_part(rendering: &Rendering<'_>, store: &Store, view: View) -> Level {
    let level = store.level(view);
    let first = if level.desc.shape == Shape::Volume { rendering.first_slice } else { 0 };
    level.layers(first.into(), rendering.layers.into())
}
