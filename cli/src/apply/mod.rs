//! `framewright apply`. One thread decodes, one drives the GPU and one encodes, with a frame or two between each.

mod destination;
mod in_flight;
mod name;

use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;
use std::thread;

use anyhow::{Context, Result, ensure};
use framewright::{Backend, Renderer, Report};
use framewright_effects::{CheckedChain, Watch};

use self::destination::{Destination, Target};
use self::in_flight::InFlight;
use crate::arguments::Apply;
use crate::gpu::{Gpu, Job};
use crate::input::{Input, Latest};
use crate::output::{Staged, is_same_place};
use crate::video::Clip;

pub fn run(arguments: &Apply) -> Result<()> {
    let input = Input::open(&arguments.inputs, arguments.frames, arguments.video.matrix)?;
    let frames = arguments.frames.or(input.count());
    let destination = Destination::new(arguments, frames)?;
    let chain_files = Watch::default();
    let chain = crate::chain::check_watched(&arguments.chain, &chain_files)?;
    if let Some(report) = &arguments.report {
        check_report(report, &arguments.inputs, &chain_files)?;
    }

    let job = Run { arguments, input, frames, destination, chain };
    let (mut staged, report) = Gpu::choose(&arguments.gpu)?.run(job)?;
    if let Some(path) = &arguments.report {
        staged.write(path, (serde_json::to_string_pretty(&report)? + "\n").as_bytes())?;
    }
    staged.commit()
}

/// A picture may be replaced by its result, but nobody means to replace what is read by a report.
fn check_report(report: &Path, inputs: &[PathBuf], chain_files: &Watch) -> Result<()> {
    if report.is_file() {
        let is_read = inputs.iter().chain(&chain_files.paths()).any(|path| is_same_place(path, report));
        ensure!(!is_read, "\"{}\" cannot be both an input and the report", report.display());
    }
    Staged::check(report)
}

struct Run<'a> {
    arguments: &'a Apply,
    input: Input,
    /// With none, as many as the clip turns out to have.
    frames: Option<u32>,
    destination: Destination,
    chain: CheckedChain,
}

impl Job for Run<'_> {
    type Output = (Staged, Report);

    fn run<B: Backend>(self, renderer: &mut Renderer<B>) -> Result<Self::Output> {
        self.input.check_fits(renderer.facts())?;
        crate::gpu::optimize_now(renderer, &self.arguments.gpu)?;

        let (send_finished, finished) = sync_channel(1);
        thread::scope(|scope| {
            let writer = scope.spawn(move || destination::write_all(finished));
            let report = InFlight::new(self.frames, send_finished).and_then(|mut in_flight| {
                let rendered = self.render(renderer, &mut in_flight);
                // Also after an error: whoever reads a pipe is owed the frames before it.
                let finished = in_flight.finish(renderer);
                rendered.and(finished)?;
                renderer.report().context("the last frame left no report")
            });
            // If the writer failed, that is why rendering stopped.
            let staged = writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            Ok((staged, report?))
        })
    }
}

impl Run<'_> {
    /// Submits every frame.
    fn render<B: Backend>(mut self, renderer: &mut Renderer<B>, in_flight: &mut InFlight) -> Result<()> {
        let chain = self.chain.for_device(renderer.facts())?;
        let time = self.arguments.time.with_default_delta(self.input.clip().and_then(Clip::delta));
        let mut target = Target::new(self.arguments, &self.destination, self.input.clip());
        let mut latest = Latest::new(&self.input)?;
        let decoded = self.input.start(self.frames);
        let mut has_ended = false;

        for index in 0..u32::MAX {
            // After the last input, that one stays on the GPU.
            let next = if has_ended { None } else { Some(decoded.recv().context("the decoder has stopped")??) };
            has_ended = next.as_ref().is_none_or(|(_, is_last)| *is_last);
            let is_last = self.frames.map_or(has_ended, |frames| index + 1 == frames);

            let mut frame = renderer.frame();
            let (input, depth) = latest.show(&mut frame, next.as_ref().map(|(next, _)| next))?;
            let output = target.texture(&mut frame, input, depth);
            chain.set_clock(time.clock(index));
            let output = chain.apply(&mut frame, input, output);
            let outgoing = target.send(&mut frame, output, index, is_last)?;
            let id = frame.submit(&mut ())?;
            in_flight.push(renderer, id, outgoing)?;
            if is_last {
                break;
            }
        }
        Ok(())
    }
}
