//! Seeded random graphs whose results are exact, so that every back end must give the same bytes.
//!
//! A graph depends on its seed, and on which optional features and formats the device has.

mod builder;
mod compare;
mod compute;
mod lasting;
mod layers;
mod raster;
mod shaders;
mod sources;
mod transfers;

use fastrand::Rng;
use framewright::{Backend, Graph, Optimize, Options, Readback, Renderer, Result, Timing};

use builder::Builder;
pub use compare::{compare_with_interpreter, seeds};
use lasting::Lasting;

/// A few consecutive frames of random passes, and random options to run them with.
#[derive(Clone, Debug)]
pub struct RandomGraph {
    seed: u64,
    /// A seed that comes again gives a frame of much the same structure, whose plan may be cached.
    frame_seeds: Vec<u64>,
    options: Options,
    uses_abilities: bool,
}

impl RandomGraph {
    /// The graph of `seed`: two to five frames. One in three also has layered attachments, slices, depth resolves,
    /// write masks and counted draws, as far as the device does.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let kinds = [rng.u64(..), rng.u64(..)];
        let frame_seeds = (0..rng.u32(2..=5)).map(|_| kinds[usize::from(rng.u8(..3) == 0)]).collect();
        let mut options = Options::default();
        options.optimize = match rng.u8(..10) {
            0 => Optimize::None,
            1 => Optimize::Fast,
            _ => Optimize::Faithful,
        };
        options.debugging.no_aliasing = rng.u8(..10) == 0;
        options.debugging.full_barriers = rng.u8(..10) == 0;
        options.debugging.poison = rng.u8(..6) == 0;
        options.debugging.random_order = (rng.u8(..4) == 0).then(|| rng.u64(..));
        options.async_compute = rng.u8(..5) != 0;
        options.timing = if rng.u8(..10) == 0 { Timing::Passes } else { Timing::Off };
        // Tests name seeds among the other two thirds whose graphs have troubled a driver, so those must not change.
        Self { seed: rng.u64(..), frame_seeds, options, uses_abilities: seed % 3 == 1 }
    }

    /// The options that it runs with.
    pub fn options(&self) -> Options {
        self.options
    }

    /// The same frames with other options, which must not change their bytes.
    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Its frames, to declare one by one. [`run`](Self::run) does that.
    pub fn frames(&self) -> Frames<'_> {
        let mut rng = Rng::with_seed(self.seed);
        Frames {
            seeds: self.frame_seeds.iter(),
            lasting: Lasting::new(&mut rng),
            salts: rng,
            uses_abilities: self.uses_abilities,
        }
    }

    /// Sets the renderer's options, submits all the frames with no wait between them, and gives the bytes of each
    /// read-back in the order of declaration. One that did not arrive is empty.
    pub fn run<B: Backend>(&self, renderer: &mut Renderer<B>) -> Result<Vec<Vec<u8>>> {
        *renderer.options() = self.options;
        let (mut frames, mut readbacks) = (self.frames(), Vec::new());
        while frames.remaining() > 0 {
            let mut frame = renderer.frame();
            readbacks.append(&mut frames.declare_next(&mut frame));
            frame.submit(&mut ())?;
        }
        renderer.finish()?;
        Ok(readbacks.iter().map(|readback| readback.take().map_or_else(Vec::new, |data| data.bytes)).collect())
    }
}

/// One run through a [`RandomGraph`], with the resources that last from frame to frame.
#[derive(Debug)]
pub struct Frames<'a> {
    seeds: std::slice::Iter<'a, u64>,
    lasting: Lasting,
    salts: Rng,
    uses_abilities: bool,
}

impl Frames<'_> {
    /// How many frames are left.
    pub fn remaining(&self) -> usize {
        self.seeds.len()
    }

    /// Declares the next frame, if there is one. It must be recorded before another is declared.
    pub fn declare_next(&mut self, graph: &mut Graph<'_>) -> Vec<Readback> {
        let Some(&seed) = self.seeds.next() else { return Vec::new() };
        let mut builder = Builder::new(graph, Rng::with_seed(seed), self.salts.fork(), self.uses_abilities);
        let guests = self.lasting.enter(&mut builder);
        for _ in 0..builder.rng.u32(3..20) {
            builder.add_pass();
        }
        self.lasting.leave(&guests, &mut builder);
        builder.finish()
    }
}

impl Builder<'_, '_> {
    fn add_pass(&mut self) {
        match self.rng.u8(..20) {
            0..6 if self.graph.facts().compute => self.add_compute(),
            6..12 => self.add_transfer(),
            _ => self.add_raster(),
        }
    }

    /// Reads back most of what is still unread. The rest makes dead passes.
    fn finish(mut self) -> Vec<Readback> {
        while let Some(product) = self.unread.pop() {
            if self.readbacks.is_empty() || !self.one_in(4) {
                self.read_back(product);
            }
        }
        self.readbacks
    }
}
