//! Walks a plan, and gives the back end its commands.

mod bodies;
mod declarative;
mod encoder;
mod native;
mod parallel;
mod probe;
mod recorder;
mod rendering;
mod site;
mod timing;
mod walk;

pub(crate) use bodies::{Bodies, Bytes, Closures, EncodeBody, Shelf};
pub use bodies::{HostBodies, Outcome};
pub use encoder::Encoder;
pub use native::Native;
pub(crate) use native::Raw;
pub(crate) use probe::Prober;
pub(crate) use recorder::Recorder;
pub(crate) use timing::Clock;
pub use timing::{PassTiming, Timings};
pub(crate) use walk::Walk;
