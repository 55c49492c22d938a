//! Runs variants on one device.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use framewright::{Backend, Optimize, PersistentTexture, Renderer, Timing};

use crate::picture::{Expected, Picture};
use crate::variants::Variant;

/// On a GPU, sources and targets take turns through this much memory, so that its cache is not what is measured.
const ROTATION_BYTES: usize = 400 << 20;
/// How often a batch goes through them.
const LAPS: usize = 3;

pub struct Rig<'a, B: Backend> {
    renderer: &'a mut Renderer<B>,
    pairs: Vec<[PersistentTexture; 2]>,
    batch: usize,
}

impl<'a, B: Backend> Rig<'a, B> {
    pub fn new(renderer: &'a mut Renderer<B>, picture: &Picture) -> Self {
        let rotation = ROTATION_BYTES.div_ceil(2 * picture.bytes.len()).min(64);
        let (pairs, batch) = if renderer.facts().is_software { (1, 1) } else { (rotation, LAPS * rotation) };
        let Picture { desc, bytes } = picture;
        let pair = |_| [PersistentTexture::with_texels(*desc, bytes.clone()), PersistentTexture::new(*desc)];
        renderer.options().timing = Timing::Frame;
        // Otherwise each lap but the last would be culled, as its results are overwritten unread.
        renderer.options().optimize = Optimize::None;
        // Otherwise the runs of a batch would overlap, as the effects of a chain cannot.
        renderer.options().debugging.full_barriers = true;
        Self { renderer, pairs: (0..pairs).map(pair).collect(), batch }
    }

    /// Checks the variant's picture, and warms it up.
    pub fn check(&mut self, variant: &Variant, expected: &Expected) -> Result<()> {
        let [source, target] = &self.pairs[0];
        let mut frame = self.renderer.frame();
        let (source, target) = (frame.persistent("source", source), frame.persistent("target", target));
        let target = frame.clear("poison", target, [0.0; 4]);
        let result = (variant.declare)(&mut frame, source, target);
        let readback = frame.read_back("result", result);
        frame.submit(&mut ())?;
        self.renderer.finish()?;
        let bytes = readback.take().context("no picture came back")?.bytes.into();
        Picture { desc: result.desc(), bytes }.check(expected).with_context(|| format!("{} is wrong", variant.name))?;

        self.submit(variant, self.batch)?;
        let report = self.renderer.report().context("the batch has no report")?;
        ensure!(report.passes_run >= report.passes_declared, "some runs of {} were culled", variant.name);
        Ok(())
    }

    /// The GPU time of one run, averaged over a batch. `filler` keeps a GPU busy while the batch is recorded.
    pub fn time(&mut self, variant: &Variant, filler: &Variant) -> Result<Duration> {
        if !self.renderer.facts().is_software {
            self.submit(filler, 1)?;
        }
        self.submit(variant, self.batch)?;
        self.renderer.finish()?;
        Ok(self.renderer.timings().context("the device has no timestamps")?.total() / self.batch as u32)
    }

    fn submit(&mut self, variant: &Variant, runs: usize) -> Result<()> {
        let mut frame = self.renderer.frame();
        for [source, target] in self.pairs.iter().cycle().take(runs) {
            let (source, target) = (frame.persistent("source", source), frame.persistent("target", target));
            (variant.declare)(&mut frame, source, target);
        }
        frame.submit(&mut ())?;
        Ok(())
    }
}
