//! The latest handle of each of an outline's resources, in the frame that is being declared or recorded.

use std::cell::Cell;

use framewright::{Backend, Buffer, Native, Texture};

use crate::cpu::workload::{BufferId, Buffers, ImageId, Outline, Part, Run};

const DECLARED: &str = "a pass uses only what is declared";

/// Closures share it with the code that declares later passes. Any version of a handle serves them.
pub struct Handles {
    images: Vec<Cell<Option<Texture>>>,
    buffers: Vec<Cell<Option<Buffer>>>,
}

impl Handles {
    pub(super) fn new(outline: &Outline) -> Self {
        Self {
            images: vec![Cell::new(None); outline.images.len()],
            buffers: vec![Cell::new(None); outline.buffers.len()],
        }
    }

    #[inline]
    pub(super) fn image(&self, Part { image, whole, range }: &Part) -> Texture {
        let handle = self.images[image.0].get().expect(DECLARED);
        let has_parts = whole.mips > 1 || whole.layers > 1;
        if has_parts { handle.mips(range.mip_levels()).layers(range.layer_indices()) } else { handle }
    }

    #[inline]
    pub(super) fn set_image(&self, id: ImageId, handle: Texture) {
        self.images[id.0].set(Some(handle));
    }

    #[inline]
    pub(super) fn buffer(&self, id: BufferId) -> Buffer {
        self.buffers[id.0].get().expect(DECLARED)
    }

    #[inline]
    pub(super) fn set_buffer(&self, id: BufferId, handle: Buffer) {
        self.buffers[id.0].set(Some(handle));
    }

    /// An image of the native pass that is being recorded.
    #[inline]
    pub fn raw_image<B: Backend>(&self, gpu: &Native<'_, B>, part: &Part) -> B::RawTexture {
        gpu.texture(self.image(part)).expect(DECLARED)
    }

    /// Its buffers.
    #[inline]
    pub fn raw_buffers<B: Backend>(&self, gpu: &Native<'_, B>, run: &Run) -> Buffers<B::RawBuffer> {
        run.buffers(|id| gpu.buffer(self.buffer(id)).expect(DECLARED))
    }
}
