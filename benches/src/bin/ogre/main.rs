//! Compositor scripts beside Ogre itself: the CPU time of a long chain, and of loading the sample scripts.

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use cpu_time::ThreadTime;
use framewright::{Chain, Format, Optimize, PersistentTexture, Pipeline, Renderer, TextureDesc};
use framewright_benches::statistics::median;
use framewright_compositor::Library;
use framewright_gl::{Gl, Settings};
use framewright_shader::{Compiler, Source};

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/bin/ogre");
const SIDE: u32 = 16;
const PASSES: usize = 100;
const FRAMES: usize = 301;
const SAMPLE_FOLDERS: [&str; 6] =
    ["programs/GLSL150", "programs/GLSL400", "programs/GLSL120", "programs/GLSL", "scripts", "textures"];

/// Measures one thread's CPU time. Run it with GALLIUM_NOOP=1, so that Mesa draws nothing.
#[derive(Parser)]
struct Arguments {
    /// A Python that has the ogre-python package.
    #[arg(long)]
    python: PathBuf,
    /// The Media folder of Ogre 1.10's samples.
    #[arg(long)]
    media: PathBuf,
    /// How often the two take turns.
    #[arg(long, default_value = "5")]
    rounds: NonZeroUsize,
}

impl Arguments {
    fn ogre(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Duration> {
        let mut command = Command::new(&self.python);
        let output = command.arg(format!("{HERE}/peer.py")).args(arguments).env_remove("DISPLAY").output();
        let output = output.with_context(|| format!("cannot run {}", self.python.display()))?;
        ensure!(output.status.success(), "Ogre failed: {}", String::from_utf8_lossy(&output.stderr));
        Ok(Duration::from_secs_f64(String::from_utf8(output.stdout)?.trim().parse()?))
    }

    fn compare(&self, what: &str, mut round: impl FnMut() -> Result<[Duration; 2]>) -> Result<()> {
        let rounds = (0..self.rounds.get()).map(|_| round()).collect::<Result<Vec<_>>>()?;
        let [ours, ogre] =
            [0, 1].map(|side| Duration::from_secs_f64(median(rounds.iter().map(|round| round[side].as_secs_f64()))));
        println!("{what:<28} {ours:>12.1?} {ogre:>12.1?} {:>8.3}", ours.div_duration_f64(ogre));
        Ok(())
    }
}

fn copies() -> Result<Chain> {
    let mut library = Library::new();
    library.load([format!("{HERE}/copy")])?;
    let copy = Compiler::new().fullscreen(&Source::new("copy.frag", include_str!("copy/copy.frag")))?;
    let mut chain = Chain::new(&Pipeline::new(&copy));
    for _ in 0..PASSES {
        chain.push(library.instantiate("Copy")?);
    }
    Ok(chain)
}

fn median_frame(renderer: &mut Renderer<Gl>, chain: &mut Chain) -> Result<Duration> {
    let desc = TextureDesc::new(SIDE, SIDE, Format::Rgba8Unorm);
    let [source, target] = [(); 2].map(|()| PersistentTexture::cleared(desc, [0.0; 4]));
    let mut times = Vec::new();
    for _ in 0..FRAMES {
        let start = ThreadTime::now();
        let mut frame = renderer.frame();
        let (source, target) = (frame.persistent("source", &source), frame.persistent("target", &target));
        let _ = chain.apply(&mut frame, source, target);
        frame.submit(&mut ())?;
        times.push(start.elapsed().as_secs_f64());
        renderer.finish()?;
    }
    ensure!(renderer.report().is_some_and(|report| report.passes_run > PASSES), "some passes did not run");
    Ok(Duration::from_secs_f64(median(times)))
}

fn load(folders: &[PathBuf]) -> Result<Duration> {
    let (start, mut library) = (ThreadTime::now(), Library::new());
    library.load(folders)?;
    let time = start.elapsed();
    ensure!(library.compositor("Bloom").is_some(), "these are not Ogre's samples");
    Ok(time)
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let (mut renderer, mut chain) = (Gl::headless(&Settings::new())?, copies()?);
    renderer.options().optimize = Optimize::None;
    println!("{:<28} {:>12} {:>12} {:>8}", "", "Framewright", "Ogre", "ratio");

    let task = ["chain".to_owned(), SIDE.to_string(), PASSES.to_string(), FRAMES.to_string(), format!("{HERE}/copy")];
    arguments.compare(&format!("A frame of {PASSES} copies"), || {
        Ok([median_frame(&mut renderer, &mut chain)?, arguments.ogre(&task)?])
    })?;

    let folders = SAMPLE_FOLDERS.map(|folder| arguments.media.join("materials").join(folder));
    let task = [&["load".into()][..], &folders].concat();
    arguments.compare("Loading the sample scripts", || Ok([load(&folders)?, arguments.ogre(&task)?]))
}
