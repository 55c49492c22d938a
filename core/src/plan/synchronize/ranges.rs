//! Cuts a range of subresources into rectangles that one barrier each can serve.

use super::super::cells::singles;
use crate::resource::Subresources;

/// Some subresources that are all in one state.
#[derive(Clone, Copy)]
struct Block<S> {
    range: Subresources,
    state: S,
}

/// `states` has one for each subresource, layer by layer within each mip level. Neighbouring layers of one level
/// that are alike make a row, and a row joins the block before it if it continues that block in the next level.
pub(super) fn alike_blocks<S: Copy + PartialEq>(
    range: Subresources,
    states: impl Iterator<Item = S>,
) -> Vec<Subresources> {
    let cells: Vec<_> = singles(range).zip(states).map(|(range, state)| Block { range, state }).collect();
    let mut blocks: Vec<Block<S>> = Vec::new();
    for run in cells.chunk_by(|one, next| one.range.mip == next.range.mip && one.state == next.state) {
        let mut row = run[0];
        row.range.layers = run.len() as u16;
        match blocks.last_mut() {
            Some(block) if block.is_continued_by(&row) => block.range.mips += 1,
            _ => blocks.push(row),
        }
    }
    blocks.into_iter().map(|block| block.range).collect()
}

impl<S: PartialEq> Block<S> {
    fn is_continued_by(&self, row: &Self) -> bool {
        let has_same_layers = self.range.layer == row.range.layer && self.range.layers == row.range.layers;
        let is_next_level = self.range.mip + self.range.mips == row.range.mip;
        self.state == row.state && has_same_layers && is_next_level
    }
}
