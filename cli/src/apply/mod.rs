//! `framewright apply`. One thread decodes, one drives the GPU and one encodes, with a picture or two between each.

use std::collections::VecDeque;
use std::path::{PathBuf, absolute};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use anyhow::{Context, Result, ensure};
use framewright::{Backend, FrameId, PersistentTexture, Readback, ReadbackData, Renderer, Report, TextureDesc};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::arguments::Apply;
use crate::chain::CheckedChain;
use crate::console;
use crate::gpu::{Gpu, Job};
use crate::output::{OutputName, Staged};
use crate::picture::{FileType, Header, Picture};

const FRAMES_IN_FLIGHT: usize = 2;

pub fn run(arguments: &Apply) -> Result<()> {
    let given = u32::try_from(arguments.inputs.len())?;
    let frames = arguments.frames.unwrap_or(given);
    if frames < given {
        console::tell("warning", format_args!("--frames {frames} leaves out the last {} input(s)", given - frames));
    }
    let inputs = arguments.inputs.iter().take(frames as usize).map(|path| Header::read(path)).collect::<Result<_>>()?;

    let (output, file_type) = (OutputName::new(&arguments.output), FileType::of(&arguments.output)?);
    let report = arguments.report.as_ref().map(absolute).transpose()?;
    for path in (0..frames).filter_map(|frame| output.path(frame, frames)) {
        ensure!(report != Some(absolute(&path)?), "\"{}\" cannot be both the output and the report", path.display());
        Staged::check(&path)?;
    }
    arguments.report.as_deref().map_or(Ok(()), Staged::check)?;
    let chain = CheckedChain::new(&arguments.chain)?;

    let job = Run { arguments, inputs, frames, output, file_type };
    let (mut staged, report) = Gpu::choose(&arguments.gpu)?.run((&job, chain))?;
    if let Some(path) = &arguments.report {
        staged.write(path, (serde_json::to_string_pretty(&report)? + "\n").as_bytes())?;
    }
    staged.commit()
}

struct Run<'a> {
    arguments: &'a Apply,
    inputs: Vec<Header>,
    frames: u32,
    output: OutputName,
    file_type: FileType,
}

/// A finished frame, and where it goes.
type Finished = (PathBuf, ReadbackData);

impl Job for (&Run<'_>, CheckedChain) {
    type Output = (Staged, Report);

    fn run<B: Backend>(self, renderer: &mut Renderer<B>) -> Result<Self::Output> {
        let (run, mut chain) = self;
        run.inputs.iter().try_for_each(|input| input.check_fits(renderer.facts()))?;
        renderer.options().optimize = run.arguments.gpu.optimize.into();

        let (inputs, file_type) = (&run.inputs, run.file_type);
        let (send_decoded, decoded) = sync_channel(0);
        let (send_finished, finished) = sync_channel(1);
        thread::scope(|scope| {
            scope.spawn(move || inputs.iter().try_for_each(|input| send_decoded.send(input.decode()).ok()));
            let writer = scope.spawn(move || write_all(finished, file_type));
            let report = run.render(renderer, &mut chain, decoded, send_finished);
            // If the writer failed, that is why rendering stopped.
            let staged = writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            Ok((staged, report?))
        })
    }
}

impl Run<'_> {
    /// Runs every frame, and gives the last one's report.
    fn render<B: Backend>(
        &self,
        renderer: &mut Renderer<B>,
        chain: &mut CheckedChain,
        decoded: Receiver<Result<Picture>>,
        finished: SyncSender<Finished>,
    ) -> Result<Report> {
        let chain = chain.for_device(renderer.facts())?;
        let progress = progress_bar(self.frames)?;
        let [mut source, mut target] = [(); 2].map(|()| PersistentTexture::new(self.inputs[0].desc()));
        let mut in_flight = VecDeque::<(FrameId, Option<(PathBuf, Readback)>)>::new();
        let mut report = None;

        for index in 0..self.frames {
            let is_last = index + 1 == self.frames;
            // The channel closes after the last input, which then stays on the GPU.
            let picture = decoded.recv().ok().transpose()?;
            if let Some(picture) = &picture {
                fit(&mut source, picture.desc());
                fit(&mut target, picture.desc().format(self.file_type.depth(picture.depth()).format()));
            }

            let mut frame = renderer.frame();
            let mut input = frame.persistent("input", &source);
            if let Some(picture) = &picture {
                input = frame.upload("upload", input, picture.bytes());
            }
            let output = frame.persistent("output", &target);
            chain.set_clock(self.arguments.time.clock(index));
            let output = chain.apply(&mut frame, input, output);
            let wanted = self.output.path(index, self.frames).map(|path| (path, frame.read_back("read back", output)));
            in_flight.push_back((frame.submit(&mut ())?, wanted));
            if is_last {
                report = renderer.report();
            }

            let staying = if is_last { 0 } else { FRAMES_IN_FLIGHT - 1 };
            for (frame, wanted) in in_flight.drain(..in_flight.len().saturating_sub(staying)) {
                renderer.wait(frame)?;
                if let Some((path, readback)) = wanted {
                    finished.send((path, readback.take().context("a frame did not come back from the GPU")?))?;
                }
                progress.inc(1);
            }
        }
        report.context("the last frame left no report")
    }
}

fn fit(texture: &mut PersistentTexture, desc: TextureDesc) {
    if texture.desc() != desc {
        *texture = PersistentTexture::new(desc);
    }
}

fn write_all(finished: Receiver<Finished>, file_type: FileType) -> Result<Staged> {
    let mut staged = Staged::default();
    for (path, texture) in finished {
        let file = file_type.encode(texture).with_context(|| format!("cannot encode \"{}\"", path.display()))?;
        staged.write(&path, &file)?;
    }
    Ok(staged)
}

/// It shows only on a terminal.
fn progress_bar(frames: u32) -> Result<ProgressBar> {
    let bar = if frames > 1 { ProgressBar::new(frames.into()) } else { ProgressBar::hidden() };
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left")?;
    Ok(bar.with_style(style).with_finish(ProgressFinish::AndClear))
}
