//! The back end's objects, and when they go.

mod downloads;
mod heaps;
mod persistents;
mod pipelines;

use std::collections::VecDeque;

pub(crate) use downloads::Downloads;
pub(crate) use heaps::Heaps;
pub(crate) use persistents::Persistents;
pub(crate) use pipelines::Pipelines;

use crate::backend::{Device, FrameId, Object};

/// Objects that no new frame will use, until the frames that may have used them retire.
#[derive(Default)]
pub(crate) struct Graveyard {
    /// The last frame that was recorded.
    pub last_frame: FrameId,
    waiting: VecDeque<(FrameId, Object)>,
}

impl Graveyard {
    pub fn bury(&mut self, object: Object) {
        self.waiting.push_back((self.last_frame, object));
    }

    pub fn destroy_retired(&mut self, retired: FrameId, device: &mut dyn Device) {
        while let Some((_, object)) = self.waiting.pop_front_if(|(frame, _)| *frame <= retired) {
            device.destroy(object);
        }
    }
}
