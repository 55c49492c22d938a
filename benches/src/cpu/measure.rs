//! Times contenders in turn, so that each meets the same load on the machine.

use std::time::Duration;

use anyhow::Result;
use cpu_time::ThreadTime;

use super::entry::Entry;

/// Where the measuring of a frame ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Span {
    /// When it is submitted. Use this with a driver that spins while it waits.
    Submission,
    /// When it has finished. Some libraries free its commands only then, and others when the next frame starts.
    Retirement,
}

/// The least CPU time of this thread for a frame of each entry.
pub fn least_times(entries: &mut [Entry], rounds: usize, span: Span) -> Result<Vec<Duration>> {
    let mut times = vec![Duration::MAX; entries.len()];
    for _ in 0..rounds {
        for (entry, least) in entries.iter_mut().zip(&mut times) {
            // The contender before has left the caches and the driver's `malloc` in a state of its own.
            entry.frame()?;
            *least = mean_time(entry, span)?.min(*least);
        }
    }
    Ok(times)
}

/// `count-instructions` gives a count for each call of this.
#[inline(never)]
fn mean_time(entry: &mut Entry, span: Span) -> Result<Duration> {
    let mut total = Duration::ZERO;
    for _ in 0..entry.period() {
        let start = ThreadTime::now();
        measured_frame(entry, span)?;
        total += start.elapsed();
        if span == Span::Submission {
            entry.finish()?;
        }
    }
    Ok(total / entry.period())
}

/// `count-instructions` counts inside this.
#[inline(never)]
fn measured_frame(entry: &mut Entry, span: Span) -> Result<()> {
    entry.submit()?;
    std::hint::black_box(if span == Span::Retirement { entry.finish() } else { Ok(()) })
}
