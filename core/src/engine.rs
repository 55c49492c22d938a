//! The part of a renderer that a frame needs only for recording.

use crate::Options;
use crate::backend::{Backend, FrameId, ResourceId};
use crate::execute::{Raw, Recorder};
use crate::plan::PlanCache;
use crate::store::{Graveyard, Heaps};

pub(crate) struct Engine<B: Backend> {
    pub backend: B,
    pub options: Options,
    pub plans: PlanCache,
    pub heaps: Heaps,
    pub recorder: Recorder,
    pub graveyard: Graveyard,
    pub ids: Vec<ResourceId>,
    pub raws: Vec<Raw<B>>,
    /// Set while recording. It stays set if a closure panics.
    pub open_frame: Option<FrameId>,
    pub has_report: bool,
}

impl<B: Backend> Engine<B> {
    pub fn new(backend: B) -> Self {
        Self {
            backend,
            options: Options::default(),
            plans: PlanCache::default(),
            heaps: Heaps::default(),
            recorder: Recorder::default(),
            graveyard: Graveyard::default(),
            ids: Vec::new(),
            raws: Vec::new(),
            open_frame: None,
            has_report: false,
        }
    }

    pub fn abandon_open_frame(&mut self) {
        if let Some(frame) = self.open_frame.take() {
            self.backend.abandon_frame();
            self.recorder.downloads.abandon(frame);
        }
    }
}
