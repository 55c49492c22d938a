//! A workload's Vulkan commands. Hand-written code, native passes and the tasks of other graphs all share them.

mod barriers;
mod by_hand;
mod commands;
mod guest;
mod host;
mod names;
mod objects;
mod pipelines;
mod recorder;

pub(super) use by_hand::ByHand;
pub use commands::{Commands, Resources};
pub(super) use guest::Guest;
pub(super) use host::Host;
pub use names::{BUFFER_USAGE, image_info};
pub use objects::Gpu;
pub use pipelines::Descriptors;
pub use recorder::Bound;
