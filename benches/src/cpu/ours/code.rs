//! What native passes call.

use std::hint::black_box;

use framewright::{Backend, Native};

use super::handles::Handles;
use crate::cpu::workload::Run;
use crate::null::Null;

/// The host's own draw code.
pub trait DrawCode<B: Backend> {
    /// Records the inside of a pass that draws or dispatches.
    fn run(&self, gpu: &Native<'_, B>, run: &Run, handles: &Handles);
    /// Copies the first texture to the second.
    fn copy(&self, gpu: &Native<'_, B>, ends: [B::RawTexture; 2], size: [u32; 2]);
}

/// Draw code that only asks for its resources.
pub struct NoCode;

impl DrawCode<Null> for NoCode {
    fn run(&self, gpu: &Native<'_, Null>, run: &Run, handles: &Handles) {
        run.images.iter().for_each(|used| _ = black_box(handles.raw_image(gpu, &used.part)));
        black_box(handles.raw_buffers(gpu, run));
    }

    fn copy(&self, _: &Native<'_, Null>, ends: [<Null as Backend>::RawTexture; 2], _: [u32; 2]) {
        black_box(ends);
    }
}
