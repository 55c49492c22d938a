//! The benchmark's command line.

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Parser;

use super::table::{self, Column};
use super::{Chain, Entry, Programs, Work, gl, measure, null, vulkan};

/// What frames run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Api {
    /// A back end that does nothing, which leaves the graph's own share.
    Null,
    /// Vulkan.
    Vulkan,
    /// OpenGL 4.5.
    Gl,
}

/// Measures the CPU time that one thread takes to declare, record and submit a frame.
#[derive(Parser)]
struct Arguments {
    /// What frames run on.
    api: Api,
    /// What each pass does.
    #[arg(long, value_delimiter = ',', default_value = "compute,copy,raster")]
    work: Vec<Work>,
    /// The lengths of the chains.
    #[arg(long, value_delimiter = ',', default_value = "10,100,1000,10000")]
    passes: Vec<NonZeroUsize>,
    /// How many frames of each contender are measured.
    #[arg(long, default_value = "21")]
    rounds: NonZeroUsize,
    /// Where the measuring of a frame ends.
    #[arg(long, default_value = "retirement")]
    until: measure::Span,
    /// Runs only the contenders whose names contain this.
    #[arg(long, default_value = "")]
    only: String,
    /// Does not check the pictures, for a driver that is set to draw nothing.
    #[arg(long)]
    unchecked: bool,
}

/// Framewright in each of its forms, and hand-written code.
pub fn contenders(api: Api, programs: &Programs) -> Result<Vec<Entry>> {
    match api {
        Api::Null => null::entries(programs),
        Api::Vulkan => vulkan::entries(programs),
        Api::Gl => gl::entries(programs),
    }
}

/// Runs the benchmark as the command line says. `peers` makes further contenders on Vulkan.
pub fn run(peers: impl FnOnce(&Programs) -> Result<Vec<Entry>>) -> Result<()> {
    let arguments = Arguments::parse();
    let programs = Programs::compile()?;
    let mut entries = contenders(arguments.api, &programs)?;
    if arguments.api == Api::Vulkan {
        entries.extend(peers(&programs)?);
    }
    entries.retain(|entry| entry.name.contains(&arguments.only));

    for &work in &arguments.work {
        let mut columns = Vec::new();
        for passes in arguments.passes.iter().map(|passes| passes.get()) {
            let chain = Chain { work, passes };
            entries.iter_mut().try_for_each(|entry| entry.warm_up(chain))?;
            columns.push(Column {
                passes,
                times: measure::least_times(&mut entries, chain, arguments.rounds.get(), arguments.until)?,
            });
            if !arguments.unchecked {
                entries.iter_mut().try_for_each(|entry| entry.check(chain))?;
            }
        }
        table::print(work, &entries, &columns);
    }
    Ok(())
}
