//! What a render pass does to its attachments as it opens and closes.

use framewright::backend::{ClearColor, ColorAttachment, DepthAttachment, Rendering, View};
use framewright::{Load, Rect};

use super::memory::{Store, positions_in};
use crate::texel::cleared;

#[derive(Default)]
pub(super) struct Attachments {
    pub colors: Vec<ColorAttachment>,
    pub depth: Option<DepthAttachment>,
    pub viewport: Rect,
    pub scissor: Rect,
    area: Rect,
}

impl Attachments {
    pub fn open(rendering: &Rendering<'_>, store: &mut Store) -> Self {
        let area = rendering.area;
        let mut start = |view: View, load: Load<ClearColor>| match (load, store.level(view)) {
            (Load::Clear(value), level) => positions_in(area).for_each(|at| store.store(level, at, cleared(value))),
            (Load::Overwrite, level) => store.spoil(level, Some(area)),
            (Load::Keep, _) => {}
        };
        rendering.colors.iter().for_each(|color| start(color.view, color.load));
        match rendering.depth.map(|depth| (depth.view, depth.depth)) {
            Some((view, Load::Clear(far))) => start(view, Load::Clear(ClearColor::Float([far, 0.0, 0.0, 0.0]))),
            Some((view, Load::Overwrite)) => start(view, Load::Overwrite),
            _ => {}
        }
        Self { colors: rendering.colors.to_vec(), depth: rendering.depth, viewport: area, scissor: area, area }
    }

    pub fn close(self, store: &mut Store) {
        for (from, to) in self.colors.iter().filter_map(|color| Some((color.view, color.resolve?))) {
            let (from, to) = (store.level(from), store.level(to));
            positions_in(self.area).for_each(|at| store.store(to, at, store.load(from, at)));
        }
        let colors = self.colors.iter().map(|color| (color.view, color.store));
        for (view, is_stored) in colors.chain(self.depth.map(|depth| (depth.view, depth.store))) {
            if !is_stored {
                store.spoil(store.level(view), Some(self.area));
            }
        }
    }
}
