//! The workload: a chain of small passes, each of which reads what the one before wrote.

use anyhow::Result;
use framewright::Program;
use framewright_shader::{Compiler, Source};

/// The width and height of every image. Their format is RGBA8.
pub const SIDE: u32 = 16;
/// The red byte of the image that a chain starts from.
pub const SEED: u8 = 7;
/// What the shaders count modulo. Being prime, it hides no round number of lost passes.
const MODULUS: usize = 251;

/// What each pass does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Work {
    /// Dispatches one work group, from one storage image to another.
    Compute,
    /// Copies an image.
    Copy,
    /// Draws one triangle that samples an image.
    Raster,
}

impl Work {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Compute, Self::Copy, Self::Raster];
}

/// The images of a contender that has no transients.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// What the first pass reads.
    Source,
    /// What even passes write.
    Ping,
    /// What odd passes write.
    Pong,
    /// What the last pass writes.
    Result,
}

impl Slot {
    /// Every slot, in the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Source, Self::Ping, Self::Pong, Self::Result];
}

/// One pass of a chain.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// Which of the two programs it runs. They alternate, since real passes seldom share one.
    pub program: usize,
    /// What it reads.
    pub from: Slot,
    /// What it writes.
    pub to: Slot,
}

/// One frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chain {
    /// What each pass does.
    pub work: Work,
    /// How many passes there are.
    pub passes: usize,
}

impl Chain {
    /// Its passes in order.
    #[inline]
    pub fn links(self) -> impl Iterator<Item = Link> {
        let before = move |index: usize| match index {
            0 => Slot::Source,
            _ if index == self.passes => Slot::Result,
            _ if index % 2 == 1 => Slot::Ping,
            _ => Slot::Pong,
        };
        (0..self.passes).map(move |index| Link { program: index % 2, from: before(index), to: before(index + 1) })
    }

    /// The red byte that it must leave in the result.
    pub fn expected(self) -> u8 {
        let added: usize = self.links().filter(|_| self.work != Work::Copy).map(|link| link.program + 1).sum();
        ((usize::from(SEED) + added) % MODULUS) as u8
    }
}

/// The shaders. The first of each pair adds 1 to the red byte, and the second adds 2.
pub struct Programs {
    /// For [`Work::Compute`].
    pub compute: [Program; 2],
    /// For [`Work::Raster`].
    pub raster: [Program; 2],
}

impl Programs {
    /// Compiles them.
    pub fn compile() -> Result<Self> {
        let compiler = Compiler::new();
        let compute = |step| compiler.compute(&Source::new("add.comp", include_str!("add.comp")).define("STEP", step));
        let raster =
            |step| compiler.fullscreen(&Source::new("add.frag", include_str!("add.frag")).define("STEP", step));
        Ok(Self { compute: [compute(1)?, compute(2)?], raster: [raster(1)?, raster(2)?] })
    }
}
