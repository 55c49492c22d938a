//! Finds the passes that matter, and the attachments that must be stored, in one sweep from the end.

use super::cells::Cells;
use crate::declared::{Contents, PassFlags, Structure, Use};
use crate::options::Optimize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Runs,
    Unread,
    Skipped,
}

pub(crate) struct Culling {
    /// For each pass.
    pub fates: Vec<Fate>,
    /// For each use: whether anything needs what it leaves.
    pub stores: Vec<bool>,
}

pub(super) fn cull(graph: &Structure) -> Culling {
    let keeps_all = graph.settings.optimize == Optimize::None;
    let mut needed = Cells::new(graph, |resource| resource.external.is_some());
    let mut culling = Culling { fates: vec![Fate::Skipped; graph.passes.len()], stores: vec![true; graph.uses.len()] };
    for (pass, fate) in graph.passes.iter().zip(&mut culling.fates).rev().filter(|(pass, _)| !pass.is_skipped()) {
        let mut matters = keeps_all || pass.flags.contains(PassFlags::SIDE_EFFECT);
        for (usage, store) in graph.uses_of(pass).iter().zip(&mut culling.stores[pass.uses.range()]) {
            // Readers may run in any order, or at once, so none of them may discard.
            *store = keeps_all
                || !usage.contents.writes()
                || needed.values(usage.resource, usage.range).any(|&needed| needed);
            matters |= *store && usage.contents.writes();
        }
        matters &= !pass.flags.contains(PassFlags::UNREAD);
        *fate = if matters { Fate::Runs } else { Fate::Unread };
        // What lay under a patch is needed just as far as the result is.
        for &Use { resource, range, contents, .. } in
            graph.uses_of(pass).iter().filter(|usage| matters && usage.contents != Contents::Patch)
        {
            needed.fill(resource, range, contents.reads());
        }
    }
    culling
}
