//! Results that come back from the GPU.

use std::sync::{Arc, Mutex, PoisonError};

use crate::backend::FrameId;
use crate::resource::TextureDesc;

/// What a frame read back.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadbackData {
    /// The frame that read it.
    pub frame: FrameId,
    /// What was read, if it was a texture.
    pub desc: Option<TextureDesc>,
    /// The contents. Texels are tightly packed from the top row, layer after layer.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Mailbox(Arc<Mutex<Option<ReadbackData>>>);

impl Mailbox {
    pub fn exchange(&self, data: Option<ReadbackData>) -> Option<ReadbackData> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), data)
    }

    pub fn is_awaited(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

/// A read-back on its way. It arrives when the renderer sees that its frame has retired: in a later frame, or in
/// [`poll`](crate::Renderer::poll) or [`wait`](crate::Renderer::wait).
#[derive(Debug)]
#[must_use]
pub struct Readback(pub(crate) Mailbox);

impl Readback {
    /// Takes the data if it has arrived. It never does if the frame failed, or if its texture had no area.
    pub fn take(&self) -> Option<ReadbackData> {
        self.0.exchange(None)
    }
}
