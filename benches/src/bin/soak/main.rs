//! Runs frames that keep changing, and fails if memory or objects pile up.

mod session;

use anyhow::{Result, ensure};
use clap::Parser;
use framewright::{Backend, Optimize, Renderer};
use framewright_benches::heap::{self, Counting};
use framewright_gl::Gl;
use framewright_vulkan::Vulkan;

use session::Session;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const STRETCHES: u32 = 10;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Api {
    Vulkan,
    Gl,
}

/// Switches effects, resizes and reloads at random, and fails if memory or objects pile up.
#[derive(Parser)]
struct Arguments {
    /// What frames run on
    api: Api,
    /// How many frames there are
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1000..))]
    frames: u32,
    /// Seeds the changes
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Runs the passes as written. Otherwise the optimiser's caches take tens of thousands of frames to fill
    #[arg(long)]
    as_written: bool,
}

/// What is watched, and by how much it may waver beyond a tenth. A full cache of plans is the heap's allowance.
const GAUGES: [(&str, u64); 4] =
    [("Objects", 64), ("GPU bytes", 64 << 10), ("Heap bytes", 512 << 10), ("Resident bytes", 32 << 20)];

type Levels = [u64; GAUGES.len()];

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    match arguments.api {
        Api::Vulkan => soak(Vulkan::headless(&framewright_vulkan::Settings::new())?, &arguments),
        Api::Gl => soak(Gl::headless(&framewright_gl::Settings::new())?, &arguments),
    }
}

fn soak<B: Backend>(mut renderer: Renderer<B>, arguments: &Arguments) -> Result<()> {
    if arguments.as_written {
        (renderer.options().optimize, renderer.options().waits_for_kernels) = (Optimize::None, true);
    }
    let (mut session, length) = (Session::new(arguments.seed)?, arguments.frames / STRETCHES);
    println!("{}, {}\n", renderer.facts().name, renderer.facts().driver);
    println!("| Most, up to frame | {} |", GAUGES.map(|(name, _)| name).join(" | "));
    println!("|{}", "---:|".repeat(GAUGES.len() + 1));
    let mut stretches = Vec::new();
    for start in (0..STRETCHES).map(|stretch| stretch * length) {
        let mut most = Levels::default();
        for number in start..start + length {
            session.step(&mut renderer, number)?;
            let census = renderer.census();
            most = highest([most, [census.objects as u64, census.bytes, heap::live_bytes() as u64, 0]]);
        }
        session.check_picture(&mut renderer)?;
        most = highest([most, [0, 0, 0, resident_bytes()]]);
        println!("| {} | {} |", start + length, most.map(|level| level.to_string()).join(" | "));
        stretches.push(most);
    }
    println!("\n{:?}, {} plans", session.changes, renderer.plans_made());

    let (early, late) = stretches.split_at(stretches.len() / 2);
    let [early, late] = [early, late].map(|half| highest(half.iter().copied()));
    for (((name, allowance), early), late) in GAUGES.into_iter().zip(early).zip(late) {
        ensure!(late <= early + early / 10 + allowance, "{name} grew from {early} to {late}");
    }
    drop(session);
    renderer.finish()?;
    renderer.trim()?;
    ensure!(renderer.census().bytes == 0, "{:?} is left at the end", renderer.census());
    Ok(())
}

fn highest(all: impl IntoIterator<Item = Levels>) -> Levels {
    all.into_iter().fold(Levels::default(), |a, b| std::array::from_fn(|gauge| a[gauge].max(b[gauge])))
}

/// The whole process's, the driver's share included. Only Linux tells; elsewhere it is 0.
fn resident_bytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB")?.trim().parse().ok());
    kibibytes.unwrap_or(0_u64) << 10
}
