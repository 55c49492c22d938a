//! Declaring a frame. These calls only take notes; what needs the whole frame is checked once, by the planner.

mod bodies;
mod filter;
mod graph;
mod kernel;
mod pass;
mod resources;
mod tap;
mod transfers;

pub(crate) use bodies::{Bodies, Bytes, EncodeBody, Shelf};
pub use bodies::{HostBodies, Outcome};
pub use graph::Graph;
pub(crate) use graph::foreign_handle;
pub use pass::{Pass, kind};
pub use resources::HistoryTextures;
pub use tap::Tap;
