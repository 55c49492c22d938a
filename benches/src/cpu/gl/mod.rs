//! A workload in hand-written glow, alone and inside native passes. All contenders share one context.

mod barriers;
mod by_hand;
mod engine;
mod guest;
mod objects;

pub use by_hand::ByHand;
pub use engine::Engine;
pub use guest::Guest;
