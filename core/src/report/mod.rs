//! A plan in words and figures, for people and for tools. It is `Serialize`; the format is in the manual.

mod describe;

pub(crate) use describe::describe;
use serde::{Deserialize, Serialize};

use crate::{Format, Optimize};

/// The format's version. Keys may be added within one.
pub const VERSION: u32 = 1;

/// What the planner did with a frame, and why. Byte counts are of transient resources.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Report {
    /// The format's [`VERSION`].
    pub version: u32,
    /// The device's name.
    pub device: String,
    /// Its API and driver.
    pub driver: String,
    /// How much the planner was allowed to change.
    pub optimize: Optimize,
    /// How many passes the user declared.
    pub passes_declared: usize,
    /// How many ran, with those that the planner added.
    pub passes_run: usize,
    /// How many render passes they took.
    pub render_passes: usize,
    /// How many barriers there are.
    pub barriers: usize,
    /// In how many batches.
    pub barrier_batches: usize,
    /// What the transients would take with memory of their own.
    pub bytes_unaliased: u64,
    /// The device memory that is really taken for them.
    pub bytes_allocated: u64,
    /// The most that is live at once, in the order of declaration.
    pub bytes_lower_bound: u64,
    /// The passes that ran, in order, and then those that did not.
    pub passes: Vec<PassReport>,
    /// The declared resources, in order, and then those that the planner added.
    pub resources: Vec<ResourceReport>,
}

/// What a pass does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Work {
    /// It draws.
    #[default]
    Raster,
    /// It dispatches.
    Compute,
    /// It dispatches on the second queue.
    AsyncCompute,
    /// It copies.
    Copy,
}

/// What became of a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fate {
    /// It ran.
    #[default]
    Ran,
    /// It ran in the render pass of the one before it.
    Merged,
    /// Nothing needed it.
    Culled,
    /// It had nothing to work on.
    Skipped,
}

/// One pass.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PassReport {
    /// Its name, or that of the declared pass that it serves.
    pub name: String,
    /// What it does.
    pub work: Work,
    /// What became of it.
    pub fate: Fate,
    /// The reasons for each decision about it.
    pub reasons: Vec<String>,
    /// What it reads, as indices into [`Report::resources`].
    pub reads: Vec<usize>,
    /// What it writes.
    pub writes: Vec<usize>,
    /// The batch of barriers just before it.
    pub barriers: Vec<BarrierReport>,
}

/// One barrier.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BarrierReport {
    /// An index into [`Report::resources`], or `None` for all memory.
    pub resource: Option<usize>,
    /// What must finish, with the layout.
    pub before: String,
    /// What must wait, with the layout.
    pub after: String,
}

/// One resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ResourceReport {
    /// Its name, or that of the declared resource that it serves.
    pub name: String,
    /// Its size, in words.
    pub size: String,
    /// A texture's format.
    pub format: Option<Format>,
    /// Where it lies, if it is a transient in use.
    pub memory: Option<MemoryReport>,
    /// Why it shares no memory, if it does not.
    pub reason: Option<String>,
}

/// Where and when a transient lies in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MemoryReport {
    /// Which heap.
    pub heap: usize,
    /// Bytes from the heap's start.
    pub offset: u64,
    /// Its size.
    pub bytes: u64,
    /// The first pass that uses it, as an index into [`Report::passes`].
    pub first_pass: usize,
    /// The last.
    pub last_pass: usize,
}
