//! The part of a renderer that a frame needs only for recording.

use crate::backend::{Backend, FrameId, ResourceId};
use crate::execute::{Raw, Recorder};
use crate::plan::PlanCache;
use crate::store::{Graveyard, Heaps};
use crate::{Error, ErrorKind, Options, Result};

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
    /// Why the device is lost, if it is. A driver may say so only once.
    loss: Option<Error>,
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
            loss: None,
        }
    }

    /// Runs `work` unless the device is lost, and remembers if it turns out to be.
    #[inline]
    pub fn unless_lost<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if let Some(loss) = &self.loss {
            return Err(loss.clone());
        }
        work(self).inspect_err(|error| {
            if error.kind() == ErrorKind::DeviceLost {
                self.loss = Some(error.clone());
            }
        })
    }

    pub fn abandon_open_frame(&mut self) {
        if let Some(frame) = self.open_frame.take() {
            self.backend.abandon_frame();
            self.recorder.downloads.abandon(frame);
        }
    }
}
