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

use crate::Result;
use crate::backend::{Device, FrameId, MemoryNeed, Object, ResourceSpec};
use crate::pipeline::{Pipeline, TargetFormats};
use crate::plan::Driver;
use crate::resource::Identity;

/// Answers the planner's questions from the stores, and from the back end what they do not know yet.
pub(crate) struct Consultation<'a> {
    pub backend: &'a mut dyn Device,
    pub heaps: &'a mut Heaps,
    pub pipelines: &'a mut Pipelines,
}

impl Driver for Consultation<'_> {
    fn memory_need(&mut self, spec: &ResourceSpec) -> Result<MemoryNeed> {
        self.heaps.memory_need(spec, self.backend)
    }

    fn prepare(&mut self, pipeline: &Pipeline, target: TargetFormats, waits: bool) -> Result<bool> {
        self.pipelines.prepare(pipeline, target, waits, self.backend)
    }

    fn claim(&mut self, pipeline: &Pipeline, target: TargetFormats, plan: &Identity) {
        self.pipelines.claim(pipeline, target, plan);
    }

    fn builds_ended(&self) -> u64 {
        self.pipelines.builds_ended
    }
}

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
