//! What every contender runs: a frame as plain data, with stand-in shaders whose result the CPU can work out.

pub mod mix;

mod builder;
mod chain;
mod deferred;
mod glsl;
mod outline;
mod script;

use std::sync::Arc;

use anyhow::Result;
use framewright::Program;

pub use chain::Link;
pub use outline::{
    Access, Amount, Buffer, BufferId, Buffers, Image, ImageId, Job, Launch, Life, Meshes, Outline, Part, Pass, Run,
    ShaderId, Use,
};
pub use script::{BufferAccess, Claim, Script, Step, Turn};

/// A frame in each of the forms that contenders need.
pub struct Workload {
    /// As a graph with transients is told it.
    pub outline: Outline,
    /// As code that keeps its own images runs it.
    pub script: Script,
    /// By [`ShaderId`].
    pub programs: Vec<Program>,
}

impl Workload {
    /// A chain of small passes, each of which reads what the one before wrote.
    pub fn chain(link: Link, passes: usize) -> Result<Arc<Self>> {
        Self::new(chain::outline(link, passes))
    }

    /// The frame of the sample `deferred`, for a screen of this size.
    pub fn deferred(size: [u32; 2]) -> Result<Arc<Self>> {
        Self::new(deferred::outline(size))
    }

    fn new(outline: Outline) -> Result<Arc<Self>> {
        let programs = outline.shaders.iter().map(glsl::compile).collect::<Result<_, _>>()?;
        Ok(Arc::new(Self { script: Script::new(&outline), programs, outline }))
    }
}
