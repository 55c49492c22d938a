//! What it costs the CPU to declare, record and submit a frame.

pub mod ours;
pub mod vulkan;
pub mod workload;

mod command;
mod entry;
mod gl;
mod lineup;
mod measure;
mod table;

pub use command::run;
pub use entry::{Contender, Entry, Role};
pub use lineup::{Api, Lineup};
