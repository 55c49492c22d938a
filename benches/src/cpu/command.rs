//! The benchmark's command line.

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Parser;

use super::entry::Entry;
use super::lineup::{Api, Lineup};
use super::measure::{self, Span};
use super::table::{Column, Table};
use super::workload::{Link, Workload};

/// About the smallest screen on which the deferred frame has all its passes.
const DEFERRED_SIZE: [u32; 2] = [64, 36];

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Work {
    /// A chain of dispatches.
    Compute,
    /// A chain of copies.
    Copy,
    /// A chain of draws.
    Raster,
    /// The passes of the sample `deferred`, with stand-in shaders.
    Deferred,
}

impl Work {
    fn workloads(self, lengths: &[NonZeroUsize]) -> Result<Vec<Arc<Workload>>> {
        let link = match self {
            Self::Compute => Link::Compute,
            Self::Copy => Link::Copy,
            Self::Raster => Link::Raster,
            Self::Deferred => return Ok(vec![Workload::deferred(DEFERRED_SIZE)?]),
        };
        lengths.iter().map(|passes| Workload::chain(link, passes.get())).collect()
    }
}

/// Measures the CPU time that one thread takes to declare, record and submit a frame.
#[derive(Parser)]
struct Arguments {
    /// What frames run on.
    api: Api,
    /// Which frames are measured.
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
    until: Span,
    /// Runs only the contenders whose names contain this.
    #[arg(long, default_value = "")]
    only: String,
    /// Does not check the pictures, for a driver that is set to draw nothing.
    #[arg(long)]
    unchecked: bool,
}

/// Runs the benchmark as the command line says. `add_peers` brings further contenders on Vulkan.
pub fn run(add_peers: impl Fn(&mut Lineup) -> Result<()>) -> Result<()> {
    let arguments = Arguments::parse();
    for &work in &arguments.work {
        let mut table = Table::default();
        for workload in work.workloads(&arguments.passes)? {
            let mut lineup = Lineup::new(arguments.api, &workload, &arguments.only)?;
            if arguments.api == Api::Vulkan {
                add_peers(&mut lineup)?;
            }
            let (passes, mut entries) = (workload.outline.passes.len(), lineup.entries);
            let times = measure::least_times(&mut entries, arguments.rounds.get(), arguments.until)?;
            table.columns.push(Column { passes, times });
            table.rows = entries.iter().map(|entry| (entry.name.clone(), entry.role)).collect();
            if !arguments.unchecked {
                entries.into_iter().try_for_each(Entry::check).with_context(|| format!("{work:?}, {passes} passes"))?;
            }
        }
        table.print(&format!("{work:?}"));
    }
    Ok(())
}
