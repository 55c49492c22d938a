//! What the stand-in shaders compute, and the same on the CPU.
//!
//! An image holds one whole number, its level, in the red of each texel. A shader writes a weighted sum of all that
//! it is given, so a frame's result depends on every pass and on their order.

use std::collections::HashMap;

use framewright::Load;

use super::outline::{Access, ImageId, Job, Launch, Life, Meshes, Outline, Part, Pass, Run, Use};

/// What sums are taken modulo. Being prime, it hides no round number of lost passes.
pub const MODULUS: u32 = 61;
/// The level that 1.0 stands for. Steps so coarse survive sRGB, and add up exactly in halves.
pub const SCALE: u32 = 64;

/// One input of a shader.
#[derive(Clone, Copy, Debug)]
pub enum Term {
    /// A number that tells the shader from others.
    Literal(u32),
    /// The first texel of one subresource.
    Texel {
        /// An index into [`Run::images`].
        binding: usize,
        /// Counted from the first level that is bound.
        mip: u8,
        /// Counted from the first layer that is bound.
        layer: u16,
    },
    /// The first word of the uniform buffer.
    Constants,
    /// The loose uniform.
    Amount,
    /// The first word of the instance.
    Instance,
}

/// The shader's sum as source text, given that of each term. Its output number `n` is `n` more, modulo [`MODULUS`].
pub fn sum_text(run: &Run, text: impl Fn(Term) -> String) -> String {
    terms(run).map(|(weight, term)| format!("{weight}u * {}", text(term))).collect::<Vec<_>>().join(" + ")
}

/// What a run writes, in the order of the shader's outputs.
pub fn outputs(run: &Run) -> impl Iterator<Item = &Use> {
    run.images.iter().chain(&run.attachments).filter(|used| used.access.writes())
}

fn terms(run: &Run) -> impl Iterator<Item = (u32, Term)> {
    let texels = run.images.iter().enumerate().filter(|(_, used)| !used.access.writes()).flat_map(|(binding, used)| {
        let layers = used.part.range.layers;
        (0..used.part.range.mips).flat_map(move |mip| (0..layers).map(move |layer| Term::Texel { binding, mip, layer }))
    });
    let others = [
        run.constants.map(|_| Term::Constants),
        run.amount.map(|_| Term::Amount),
        run.meshes().map(|_| Term::Instance),
        Some(Term::Literal(run.shader.0 as u32 + 1)),
    ];
    (1..).zip(texels.chain(others.into_iter().flatten()))
}

/// The level of a red byte.
pub fn level(red: u8) -> u32 {
    (f32::from(red) / 255.0 * SCALE as f32).round() as u32
}

/// The level of the result after the set-up and so many frames.
pub fn expected(outline: &Outline, frames: usize) -> u32 {
    let mut model = Model { outline, levels: HashMap::new(), result: 0 };
    model.frame(&outline.setup);
    (0..frames).for_each(|_| model.frame(&outline.passes));
    model.pass(&outline.read_back);
    model.result
}

type Cell = (ImageId, u8, u16);

fn cell(part: Part, mip: u8, layer: u16) -> Cell {
    (part.image, part.range.mip + mip, part.range.layer + layer)
}

struct Model<'a> {
    outline: &'a Outline,
    levels: HashMap<Cell, u32>,
    result: u32,
}

impl Model<'_> {
    fn frame(&mut self, passes: &[Pass]) {
        passes.iter().for_each(|pass| self.pass(pass));
        for (index, _) in self.outline.images.iter().enumerate().filter(|(_, image)| image.life == Life::Previous) {
            self.levels.insert((ImageId(index), 0, 0), self.levels[&(ImageId(index + 1), 0, 0)]);
        }
    }

    fn pass(&mut self, pass: &Pass) {
        match &pass.job {
            Job::Run(run @ Run { launch: Launch::Meshes(Meshes { buffers, draws }), .. }) => {
                let instances = self.outline.buffers[buffers[1].0].words.chunks(Meshes::INSTANCE_STRIDE as usize / 4);
                instances.take(*draws as usize).for_each(|instance| self.launch(run, instance[0]));
            }
            Job::Run(run) => self.launch(run, 0),
            Job::Upload(_) => {}
            Job::Copy([from, to]) => _ = self.levels.insert(cell(to.part, 0, 0), self.levels[&cell(from.part, 0, 0)]),
            Job::ReadBack(source) => self.result = self.levels[&cell(source.part, 0, 0)],
        }
    }

    fn launch(&mut self, run: &Run, instance: u32) {
        let value = |term| match term {
            Term::Literal(value) => value,
            Term::Texel { binding, mip, layer } => self.levels[&cell(run.images[binding].part, mip, layer)],
            Term::Constants => run.constants.map_or(0, |id| self.outline.buffers[id.0].words[0]),
            Term::Amount => run.amount.map_or(0, |amount| amount.0),
            Term::Instance => instance,
        };
        let sum: u32 = terms(run).map(|(weight, term)| weight * value(term)).sum();
        for (number, output) in (0..).zip(outputs(run)) {
            let held = self.levels.entry(cell(output.part, 0, 0)).or_default();
            *held = (sum + number) % MODULUS + if output.access == Access::Color(Load::Keep) { *held } else { 0 };
        }
    }
}
