//! Runs filters, and checks what they give.

use framewright::backend::DeviceFacts;
use framewright::rewrite::{Group, Replacement, Rewriter, Urgency};
use framewright::{Backend, Format, PersistentTexture, Renderer, Result, Usage};
use framewright_shader::Optimizer;

use crate::picture::{Picture, gaussian};

/// Tells the optimiser of another device than the one that runs its kernels.
struct Pretence {
    optimizer: Optimizer,
    facts: DeviceFacts,
}

impl Rewriter for Pretence {
    fn replace(&mut self, group: &Group, _: &DeviceFacts, urgency: Urgency) -> Result<Option<Replacement>> {
        self.optimizer.replace(group, &self.facts, urgency)
    }
}

/// What a filter is written to.
#[derive(Clone, Copy, Debug)]
pub struct Target(pub Format, pub Usage);

impl Target {
    pub fn like(source: &Picture) -> Self {
        Self(source.desc.format, Usage::TEXTURE)
    }
}

pub struct Device<B: Backend> {
    pub renderer: Renderer<B>,
}

impl<B: Backend> Device<B> {
    pub fn facts(&self) -> &DeviceFacts {
        self.renderer.facts()
    }

    /// From now on the optimiser sees the device's facts with this change.
    pub fn pretend(&mut self, change: impl FnOnce(&mut DeviceFacts)) {
        let mut facts = self.facts().clone();
        change(&mut facts);
        self.renderer.set_rewriter(Pretence { optimizer: Optimizer::new(), facts });
    }

    /// The filtered picture, and the report's reason for the route.
    pub fn filter(&mut self, source: &Picture, weights: [&[f64]; 2], target: Target) -> Result<(Picture, String)> {
        let [across, down] = weights.map(|axis| axis.iter().map(|&weight| weight as f32).collect::<Vec<_>>());
        let desc = source.desc.format(target.0);
        let kept = PersistentTexture::new(desc).usage(target.1);
        let mut frame = self.renderer.frame();
        let input = frame.texture("source", source.desc);
        let input = frame.upload("upload", input, &source.bytes[..]);
        let output = frame.persistent("target", &kept);
        let output = frame.clear("poison", output, [1.0, 0.0, 1.0, 0.0]);
        let output = frame.filter("filter", input, output, &across, &down);
        let readback = frame.read_back("result", output);
        frame.submit(&mut ())?;

        let passes = self.renderer.report().unwrap().passes;
        let reasons = passes.into_iter().filter(|pass| pass.name == "filter").flat_map(|pass| pass.reasons);
        let route = reasons.collect::<Vec<_>>().join("; ");
        self.renderer.finish()?;
        assert_eq!(self.renderer.take_messages(), [""; 0]);
        Ok((Picture { desc, bytes: readback.take().unwrap().bytes }, route))
    }

    /// Holds a filter to the reference, and gives its route.
    pub fn check(&mut self, source: &Picture, weights: [&[f64]; 2], target: Target) -> String {
        let (result, route) = self.filter(source, weights, target).unwrap();
        let (desc, radii) = (source.desc, weights.map(|axis| axis.len() - 1));
        let what =
            format!("{}x{} {:?} to {:?}, radii {radii:?}, {route}", desc.width, desc.height, desc.format, target.0);
        result.assert_is_filtered(source, weights, &what);
        route
    }

    /// Holds a Gaussian blur of a random picture to the reference, and gives its route.
    pub fn check_blur(&mut self, [width, height]: [u32; 2], format: Format, sigma: f64) -> String {
        let (source, weights) = (Picture::random(width, height, format), gaussian(sigma));
        self.check(&source, [&weights, &weights], Target::like(&source))
    }
}
