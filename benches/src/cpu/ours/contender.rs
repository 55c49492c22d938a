//! Runs a scene's frames on a renderer.

use std::sync::Arc;

use anyhow::{Context, Result};
use framewright::{Backend, Readback, Renderer};

use super::code::{DrawCode, NoCode};
use super::scene::{Form, Scene};
use crate::cpu::entry::Contender;
use crate::cpu::workload::{Turn, Workload};
use crate::null::{self, Null};

/// Whether a frame finds its plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planning {
    /// Frames repeat.
    Cached,
    /// Each frame has a structure that no earlier one had, but the same images.
    Anew,
}

/// Framewright as a contender.
pub struct Ours<B: Backend, D> {
    /// Dropped first, which waits for the frames that use the draw code.
    renderer: Renderer<B>,
    scene: Scene<D>,
    planning: Planning,
    frames: u64,
    readback: Option<Readback>,
    has_gpu: bool,
}

impl Ours<Null, NoCode> {
    /// On a back end that does nothing.
    pub fn on_null(workload: &Arc<Workload>, form: Form, planning: Planning) -> Self {
        Self { has_gpu: false, ..Self::new(null::renderer(), NoCode, workload, form, planning) }
    }
}

impl<B: Backend, D: DrawCode<B>> Ours<B, D> {
    pub(crate) fn new(
        renderer: Renderer<B>,
        code: D,
        workload: &Arc<Workload>,
        form: Form,
        planning: Planning,
    ) -> Self {
        Self { renderer, scene: Scene::new(workload, form, code), planning, frames: 0, readback: None, has_gpu: true }
    }

    /// Its renderer.
    pub fn renderer(&self) -> &Renderer<B> {
        &self.renderer
    }
}

impl<B: Backend, D: DrawCode<B>> Contender for Ours<B, D> {
    fn submit(&mut self, turn: Turn) -> Result<()> {
        let mut frame = self.renderer.frame();
        self.frames += 1;
        if self.planning == Planning::Anew {
            frame.buffer("unused", self.frames);
        }
        self.readback = self.scene.declare(&mut frame, turn);
        frame.submit(&mut ())?;
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        Ok(self.renderer.finish()?)
    }

    fn result(&mut self) -> Result<Option<u8>> {
        let data = self.renderer.receive(self.readback.take().context("nothing was read back")?)?;
        Ok(self.has_gpu.then_some(data.bytes[0]))
    }
}
