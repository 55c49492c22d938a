//! A whole deferred renderer on the graph.

use clap::Parser;
use framewright_samples::deferred::Deferred;
use framewright_samples::harness::{self, Options};

/// Draws the demo scene with shadow cascades, ambient occlusion, reflections, bloom and temporal anti-aliasing.
#[derive(Parser)]
#[command(name = "deferred")]
struct Arguments {
    #[command(flatten)]
    options: Options,
}

fn main() -> anyhow::Result<()> {
    let Arguments { options } = Arguments::parse();
    harness::run("Framewright: deferred", &options, &mut Deferred::new()?)
}
