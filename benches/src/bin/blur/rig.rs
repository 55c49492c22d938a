//! Runs variants on one device.

use std::time::Duration;

use anyhow::{Context, Result};
use framewright::{Backend, Frame, PersistentTexture, Promotion, Renderer, Timing, Usage};
use framewright_shader::Optimizer;

use crate::picture::Picture;
use crate::variants::Variant;

/// On a GPU, sources take turns through this much memory, so that its cache is not what is measured.
const ROTATION_BYTES: usize = 200 << 20;
/// How often a batch goes through them.
const LAPS: usize = 3;

pub struct Rig<'a, B: Backend> {
    renderer: &'a mut Renderer<B>,
    sources: Vec<PersistentTexture>,
    /// For each usage, a target for each run of a batch. A run whose result is overwritten unread would be culled.
    targets: Vec<(Usage, Vec<PersistentTexture>)>,
    batch: usize,
}

impl<'a, B: Backend> Rig<'a, B> {
    pub fn new(renderer: &'a mut Renderer<B>, picture: &Picture) -> Result<Self> {
        let rotation = ROTATION_BYTES.div_ceil(picture.bytes.len()).min(64);
        let (count, batch) = if renderer.facts().is_software { (1, 1) } else { (rotation, LAPS * rotation) };
        renderer.set_rewriter(Optimizer::new());
        renderer.options().waits_for_kernels = true;
        renderer.options().promotion = Promotion::Probe;
        renderer.probe()?;
        renderer.options().timing = Timing::Frame;
        // Otherwise the runs of a batch would overlap, as the effects of a chain cannot.
        renderer.options().debugging.full_barriers = true;
        let sources = (0..count).map(|_| PersistentTexture::with_texels(picture.desc, picture.bytes.clone())).collect();
        Ok(Self { renderer, sources, targets: Vec::new(), batch })
    }

    /// The variant's picture. It also warms the variant up.
    pub fn draw(&mut self, variant: &Variant) -> Result<Picture> {
        let (source, targets) = (self.sources[0].clone(), self.targets_for(variant));
        let mut frame = self.frame(variant);
        let (source, target) = (frame.persistent("source", &source), frame.persistent("target", &targets[0]));
        let target = frame.clear("poison", target, [0.0; 4]);
        let result = (variant.declare)(&mut frame, source, target);
        let readback = frame.read_back("result", result);
        frame.submit(&mut ())?;
        self.submit(variant, self.batch)?;
        self.renderer.finish()?;
        Ok(Picture { desc: result.desc(), bytes: self.renderer.receive(readback)?.bytes.into() })
    }

    /// The GPU time of one run, averaged over a batch. `filler` keeps a GPU busy while the batch is recorded.
    pub fn time(&mut self, variant: &Variant, filler: &Variant) -> Result<Duration> {
        if !self.renderer.facts().is_software {
            self.submit(filler, 2)?;
        }
        self.submit(variant, self.batch)?;
        self.renderer.finish()?;
        Ok(self.renderer.timings().context("the device has no timestamps")?.total() / self.batch as u32)
    }

    fn targets_for(&mut self, variant: &Variant) -> Vec<PersistentTexture> {
        let (desc, usage) = (self.sources[0].desc(), variant.target_usage);
        let index = self.targets.iter().position(|(known, _)| *known == usage).unwrap_or_else(|| {
            self.targets.push((usage, (0..self.batch).map(|_| PersistentTexture::new(desc).usage(usage)).collect()));
            self.targets.len() - 1
        });
        self.targets[index].1.clone()
    }

    fn frame(&mut self, variant: &Variant) -> Frame<'_, B> {
        (self.renderer.options().optimize, self.renderer.options().promotion) = (variant.optimize, variant.promotion);
        self.renderer.frame()
    }

    fn submit(&mut self, variant: &Variant, runs: usize) -> Result<()> {
        let (sources, targets) = (self.sources.clone(), self.targets_for(variant));
        let mut frame = self.frame(variant);
        for (source, target) in sources.iter().cycle().zip(&targets).take(runs) {
            let (source, target) = (frame.persistent("source", source), frame.persistent("target", target));
            (variant.declare)(&mut frame, source, target);
        }
        frame.submit(&mut ())?;
        Ok(())
    }
}
