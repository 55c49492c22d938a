//! What it costs the CPU to declare, record and submit a frame.

pub mod null;
pub mod ours;
pub mod vulkan;

mod by_hand;
mod chain;
mod command;
mod gl;
mod measure;
mod table;

pub use chain::{Chain, Link, Programs, SEED, SIDE, Slot, Work};
pub use command::{Api, contenders, run};
pub use measure::{Contender, Entry, Role};
