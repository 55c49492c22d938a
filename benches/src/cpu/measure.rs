//! Times contenders in turn, so that each meets the same load on the machine.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;

use super::Chain;

/// Enough to make every plan, pipeline and per-frame pool.
const WARM_UP_FRAMES: usize = 4;

/// One way to run a frame.
pub trait Contender {
    /// Declares, records and submits a frame.
    fn frame(&mut self, chain: Chain) -> Result<()>;
    /// Waits for the GPU.
    fn finish(&mut self) -> Result<()>;
    /// The red byte of the first texel of the last frame's result, unless there is no GPU.
    fn result(&mut self) -> Result<Option<u8>>;
}

/// Where the measuring of a frame ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Span {
    /// When it is submitted. Use this with a driver that spins while it waits.
    Submission,
    /// When it has finished. Some libraries free its commands only then, and others when the next frame starts.
    Retirement,
}

/// What a contender is compared as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Framewright, with its plan cached.
    Cached,
    /// Framewright, making a plan in each frame.
    NewPlan,
    /// Code that calls the GPU API itself.
    ByHand,
    /// A library to which each frame is declared.
    Peer,
    /// Such a library, that also sets the bar for a new plan.
    RebuiltPeer,
    /// A library that replays a graph which it compiled beforehand.
    CompiledPeer,
}

/// A contender with its place in the table.
pub struct Entry {
    /// The name of its row.
    pub name: String,
    /// What it is compared as.
    pub role: Role,
    /// The contender.
    pub contender: Box<dyn Contender>,
}

impl Entry {
    /// An entry.
    pub fn new(name: impl Into<String>, role: Role, contender: impl Contender + 'static) -> Self {
        Self { name: name.into(), role, contender: Box::new(contender) }
    }

    /// Runs the frames that are not typical.
    pub fn warm_up(&mut self, chain: Chain) -> Result<()> {
        let mut run = |_| self.contender.frame(chain).and_then(|()| self.contender.finish());
        (0..WARM_UP_FRAMES).try_for_each(&mut run).with_context(|| format!("{} fails on {chain:?}", self.name))
    }

    /// Fails unless the last frame, which was `chain`, gave the right picture.
    pub fn check(&mut self, chain: Chain) -> Result<()> {
        let (name, expected) = (&self.name, chain.expected());
        if let Some(found) = self.contender.result()? {
            ensure!(found == expected, "{name} gives {found} for {chain:?}, not {expected}");
        }
        Ok(())
    }
}

/// The least CPU time of this thread for a frame of each entry.
pub(super) fn least_times(entries: &mut [Entry], chain: Chain, rounds: usize, span: Span) -> Result<Vec<Duration>> {
    let mut times = vec![Duration::MAX; entries.len()];
    for _ in 0..rounds {
        for (entry, least) in entries.iter_mut().zip(&mut times) {
            // The contender before has left the caches and the driver's `malloc` in a state of its own.
            entry.contender.frame(chain).and_then(|()| entry.contender.finish())?;
            let start = ThreadTime::now();
            measured_frame(entry.contender.as_mut(), chain, span)?;
            *least = start.elapsed().min(*least);
            if span == Span::Submission {
                entry.contender.finish()?;
            }
        }
    }
    Ok(times)
}

/// `count-instructions` finds this by its name.
#[inline(never)]
fn measured_frame(contender: &mut dyn Contender, chain: Chain, span: Span) -> Result<()> {
    contender.frame(chain)?;
    std::hint::black_box(if span == Span::Retirement { contender.finish() } else { Ok(()) })
}
