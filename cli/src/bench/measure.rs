//! Times a chain on one back end.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use framewright::{
    Backend, Clock, Graph, Optimize, PersistentTexture, Pipeline, Renderer, Report, Sampler, Texture, TextureDesc,
    Timing, Usage,
};
use framewright_effects::CheckedChain;
use framewright_shader::{Compiler, Source};
use serde::Serialize;

use crate::arguments::{Api, Bench};
use crate::gpu::{Job, optimize_now};

/// Long enough for a GPU to leave its idle clock speed.
const WARM_UP: Duration = Duration::from_millis(200);
const COPY_GROUP_SIZE: u32 = 16;
/// The pixels that each of the copy's threads moves.
const COPY_RUN: u32 = 2;

#[derive(Serialize)]
pub struct Results {
    pub backend: Api,
    /// How many times faster the probe ran as a dispatch than as a draw, if it ran.
    pub compute_gain: Option<f32>,
    pub as_written: Figures,
    pub optimized: Figures,
    /// `None` on a device with no compute shaders.
    pub copy: Option<Figures>,
}

/// Medians, in milliseconds.
#[derive(Serialize)]
pub struct Figures {
    /// From the frame's first command to its last. `None` on a device with no timestamps.
    pub gpu_ms: Option<f64>,
    /// To declare, record and submit it.
    pub cpu_ms: f64,
    /// From its start until it is finished.
    pub wall_ms: f64,
    pub report: Report,
}

pub struct Measure<'a> {
    pub api: Api,
    pub arguments: &'a Bench,
    pub chain: &'a mut CheckedChain,
}

impl Job for Measure<'_> {
    type Output = Results;

    fn run<B: Backend>(self, renderer: &mut Renderer<B>) -> Result<Results> {
        let Self { api, arguments, chain } = self;
        let desc = TextureDesc::new(arguments.size[0], arguments.size[1], arguments.format.into());
        renderer.facts().check_fits("the picture", desc)?;
        let chain = chain.for_device(renderer.facts())?;
        let copy = copy_pipeline(renderer, desc)?;
        let compute_gain = optimize_now(renderer, &arguments.gpu)?;
        let mut rig = Rig::new(renderer, arguments, desc)?;

        let mut apply = |graph: &mut Graph<'_>, clock, source, target| {
            chain.set_clock(clock);
            chain.apply(graph, source, target)
        };
        let as_written = rig.time(Optimize::None, &mut apply)?;
        let optimized = rig.time(arguments.gpu.optimize.into(), &mut apply)?;
        let groups = [desc.width.div_ceil(COPY_GROUP_SIZE), desc.height.div_ceil(COPY_GROUP_SIZE * COPY_RUN), 1];
        rig.target = PersistentTexture::new(desc);
        let copy = copy.map(|copy| {
            rig.time(Optimize::None, |graph, _, source, target| {
                graph.kernel("copy", &copy, groups).texture("source", source, Sampler::NEAREST).image("target", target)
            })
        });
        Ok(Results { backend: api, compute_gain, as_written, optimized, copy: copy.transpose()? })
    }
}

fn copy_pipeline<B: Backend>(renderer: &Renderer<B>, desc: TextureDesc) -> Result<Option<Pipeline>> {
    let can_store = renderer.facts().compute && renderer.facts().format(desc.format).usage.contains(Usage::STORAGE);
    let Some(qualifier) = desc.format.image_qualifier().filter(|_| can_store) else { return Ok(None) };
    let source = Source::new("copy.comp", include_str!("copy.comp"));
    let source = source.define("FORMAT", qualifier).define("GROUP_SIZE", COPY_GROUP_SIZE).define("RUN", COPY_RUN);
    Ok(Some(Pipeline::new(&Compiler::new().compute(&source)?)))
}

/// A source and a target that stay on the GPU, so that no upload or read-back is timed.
struct Rig<'a, B: Backend> {
    renderer: &'a mut Renderer<B>,
    arguments: &'a Bench,
    source: PersistentTexture,
    target: PersistentTexture,
}

impl<'a, B: Backend> Rig<'a, B> {
    fn new(renderer: &'a mut Renderer<B>, arguments: &'a Bench, desc: TextureDesc) -> Result<Self> {
        let pattern = Compiler::new().fullscreen(&Source::new("pattern.frag", include_str!("pattern.frag")))?;
        let source = PersistentTexture::new(desc);
        let mut frame = renderer.frame();
        let blank = frame.persistent("input", &source);
        let _ = frame.fullscreen("pattern", &Pipeline::new(&pattern)).draw(blank);
        frame.submit(&mut ())?;
        renderer.options().timing = Timing::Frame;
        let usage = if arguments.no_storage { Usage::TEXTURE - Usage::STORAGE } else { Usage::TEXTURE };
        Ok(Self { renderer, arguments, source, target: PersistentTexture::new(desc).usage(usage) })
    }

    /// Runs the frames one at a time, so that none waits behind another.
    fn time(
        &mut self,
        optimize: Optimize,
        mut declare: impl FnMut(&mut Graph<'_>, Clock, Texture, Texture) -> Texture,
    ) -> Result<Figures> {
        self.renderer.finish()?;
        self.renderer.trim()?;
        self.renderer.options().optimize = optimize;
        let mut run = |index| -> Result<[Option<Duration>; 3]> {
            let start = Instant::now();
            let mut frame = self.renderer.frame();
            let (source, target) = (frame.persistent("input", &self.source), frame.persistent("output", &self.target));
            declare(&mut frame, self.arguments.time.clock(index), source, target);
            let id = frame.submit(&mut ())?;
            let cpu = start.elapsed();
            self.renderer.wait(id)?;
            let wall = start.elapsed();
            let gpu = self.renderer.timings().filter(|timings| timings.frame() == id).map(|timings| timings.total());
            Ok([gpu, Some(cpu), Some(wall)])
        };

        // The first frame compiles. The second plans again, since the target is no longer blank.
        run(0)?;
        run(0)?;
        let start = Instant::now();
        while start.elapsed() < WARM_UP {
            run(0)?;
        }
        let samples = (0..self.arguments.frames).map(run).collect::<Result<Vec<_>>>()?;
        let [gpu_ms, cpu, wall] = [0, 1, 2].map(|kind| median_ms(samples.iter().filter_map(|sample| sample[kind])));
        let ((cpu_ms, wall_ms), report) = cpu.zip(wall).zip(self.renderer.report()).context("no frame was timed")?;
        Ok(Figures { gpu_ms, cpu_ms, wall_ms, report })
    }
}

fn median_ms(samples: impl Iterator<Item = Duration>) -> Option<f64> {
    let mut samples: Vec<_> = samples.collect();
    samples.sort();
    samples.get(samples.len() / 2).map(|median| median.as_secs_f64() * 1e3)
}
