//! A contender, and the order in which it is given its work.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::workload::{Turn, Workload, mix};

/// With two periods, enough to make every plan, pipeline and per-frame pool.
const WARM_UP_FRAMES: u32 = 4;

/// One way to run a workload.
pub trait Contender {
    /// Declares, records and submits. The turns come in their order, with a call of `finish` after each.
    fn submit(&mut self, turn: Turn) -> Result<()>;
    /// Waits for the GPU.
    fn finish(&mut self) -> Result<()>;
    /// The red byte that [`Turn::ReadBack`] brought, unless there is no GPU.
    fn result(&mut self) -> Result<Option<u8>>;
    /// Once in how many frames it does work that it has put off. So many are measured together.
    fn period(&self) -> u32 {
        1
    }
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
    contender: Box<dyn Contender>,
    workload: Arc<Workload>,
    frames: usize,
}

impl Entry {
    /// Runs the set-up, and the frames that are not typical.
    pub(super) fn new(name: &str, role: Role, contender: Box<dyn Contender>, workload: Arc<Workload>) -> Result<Self> {
        let name = match contender.period() {
            1 => name.into(),
            // `count-instructions` reads the number from here.
            period => format!("{name} (mean of {period})"),
        };
        let mut entry = Self { name, role, contender, workload, frames: 0 };
        entry.contender.submit(Turn::Setup)?;
        entry.finish()?;
        (0..WARM_UP_FRAMES + 2 * entry.period()).try_for_each(|_| entry.frame())?;
        Ok(entry)
    }

    /// Runs the next frame, and waits for it.
    pub fn frame(&mut self) -> Result<()> {
        self.submit()?;
        self.finish()
    }

    /// Fails unless the frames so far have given the right picture.
    pub fn check(mut self) -> Result<()> {
        let (name, contender) = (&self.name, &mut self.contender);
        let red = contender.submit(Turn::ReadBack).and_then(|()| contender.finish()).and_then(|()| contender.result());
        if let Some(found) = red.with_context(|| format!("{name} gives no picture"))?.map(mix::level) {
            let expected = mix::expected(&self.workload.outline, self.frames);
            ensure!(found == expected, "{name} gives level {found}, not {expected}");
        }
        Ok(())
    }

    pub(super) fn period(&self) -> u32 {
        self.contender.period()
    }

    pub(super) fn submit(&mut self) -> Result<()> {
        self.frames += 1;
        self.contender.submit(Turn::of_frame(self.frames - 1))
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        self.contender.finish()
    }
}
