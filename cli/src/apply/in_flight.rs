//! The frames that the GPU is working on.

use std::collections::VecDeque;
use std::sync::mpsc::SyncSender;

use anyhow::{Context, Result};
use framewright::{Backend, FrameId, Readback, ReadbackData, Renderer};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::destination::Outgoing;

/// So many stay on the GPU while the next is declared.
const FRAMES_AHEAD: usize = 1;

pub struct InFlight {
    frames: VecDeque<(FrameId, Option<Outgoing<Readback>>)>,
    encoder: SyncSender<Outgoing<ReadbackData>>,
    progress: ProgressBar,
}

impl InFlight {
    /// `count` is how many frames there will be, if that is known.
    pub fn new(count: Option<u32>, encoder: SyncSender<Outgoing<ReadbackData>>) -> Result<Self> {
        Ok(Self { frames: VecDeque::new(), encoder, progress: progress_bar(count)? })
    }

    /// Adds a frame that was submitted, and hands the earlier ones to the encoder.
    pub fn push<B: Backend>(
        &mut self,
        renderer: &mut Renderer<B>,
        frame: FrameId,
        outgoing: Option<Outgoing<Readback>>,
    ) -> Result<()> {
        self.frames.push_back((frame, outgoing));
        self.hand_on(renderer, self.frames.len().saturating_sub(FRAMES_AHEAD))
    }

    pub fn finish<B: Backend>(mut self, renderer: &mut Renderer<B>) -> Result<()> {
        self.hand_on(renderer, self.frames.len())
    }

    fn hand_on<B: Backend>(&mut self, renderer: &mut Renderer<B>, count: usize) -> Result<()> {
        // The rest wait apart, so that no frame follows one that was lost.
        let rest = self.frames.split_off(count);
        for (frame, outgoing) in self.frames.drain(..) {
            renderer.wait(frame)?;
            if let Some(outgoing) = outgoing {
                self.encoder.send(outgoing.arrive()?).ok().context("the encoder has stopped")?;
            }
            self.progress.inc(1);
        }
        self.frames = rest;
        Ok(())
    }
}

/// It shows only on a terminal.
fn progress_bar(frames: Option<u32>) -> Result<ProgressBar> {
    let (bar, template) = match frames {
        Some(1) => (ProgressBar::hidden(), ""),
        Some(frames) => (ProgressBar::new(frames.into()), "{wide_bar} {pos}/{len} frames, {eta} left"),
        None => (ProgressBar::no_length(), "{pos} frames, {per_sec}"),
    };
    Ok(bar.with_style(ProgressStyle::with_template(template)?).with_finish(ProgressFinish::AndClear))
}
