//! Walks a plan, and gives the back end its commands.

mod declarative;
mod encoder;
mod native;
mod parallel;
mod probe;
mod rendering;
mod site;
mod timing;
mod walk;

pub use encoder::Encoder;
pub use native::Native;
pub(crate) use native::Raw;
pub(crate) use probe::Prober;
pub(crate) use timing::Clock;
pub use timing::Timings;
pub(crate) use walk::{Closures, Recorder, Walk};
