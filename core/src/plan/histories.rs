//! Refuses a history that two views write in one frame.
//!
//! Each view asks for the history and writes its `next` side. So two views show as a write, a second request, and then
//! a write over the same texels. Views that each have a layer or a viewport of their own do not mix, and neither does
//! a pass that goes on from what was written, such as an overlay.

use rustc_hash::FxHashMap;

use super::Blame;
use crate::Result;
use crate::declared::{Pass, ResourceIndex, Structure, Use, Version};
use crate::resource::{Rect, Subresources, shared_history};

struct Write {
    /// The version of the handle that it returned.
    version: Version,
    range: Subresources,
    /// `None` for all texels.
    area: Option<Rect>,
}

impl Write {
    fn new(pass: &Pass, usage: &Use, version: Version) -> Self {
        Self { version, range: usage.range, area: pass.area.filter(|_| usage.role.is_target()) }
    }

    fn overlaps(&self, other: &Self) -> bool {
        let shares_texels = match (self.area, other.area) {
            (Some(ours), Some(theirs)) => ours.overlaps(theirs),
            _ => true,
        };
        shares_texels && self.range.overlaps(other.range)
    }
}

/// A history that was asked for more than once.
#[derive(Default)]
struct Revisited {
    /// When it was asked for again, in order.
    requests: Vec<Version>,
    writes: Vec<Write>,
}

impl Revisited {
    /// Whether a write through a handle of version `handle` draws over another view's.
    fn is_mixed_by(&self, write: &Write, handle: Version) -> bool {
        let last_request = self.requests.iter().rfind(|&&request| request < write.version);
        let Some(&last_request) = last_request else { return false };
        // If both views ask before either writes, the second one's handle is older than the first one's write.
        let is_other_views = |earlier: &&Write| earlier.version <= last_request || handle < earlier.version;
        self.writes.iter().filter(is_other_views).any(|earlier| earlier.overlaps(write))
    }
}

pub(super) fn check_histories(graph: &Structure, blame: Blame<'_>) -> Result<()> {
    if graph.revisits.is_empty() {
        return Ok(());
    }
    let mut histories = FxHashMap::<ResourceIndex, Revisited>::default();
    for revisit in &graph.revisits {
        histories.entry(revisit.next).or_default().requests.push(revisit.version);
    }
    for (pass, version) in graph.passes.iter().zip((1..).map(Version)) {
        for usage in graph.uses_of(pass).iter().filter(|usage| usage.contents.writes()) {
            let Some(history) = histories.get_mut(&usage.resource) else { continue };
            let write = Write::new(pass, usage, version);
            if !usage.contents.reads() && history.is_mixed_by(&write, usage.version) {
                let error = shared_history("is written a second time in this frame");
                return Err(blame.both(error, graph, pass, usage.resource));
            }
            history.writes.push(write);
        }
    }
    Ok(())
}
