//! Framewright as a contender. It is told the outline in each frame, and finds the rest for itself.

mod code;
mod contender;
mod handles;
mod scene;

pub use code::{DrawCode, NoCode};
pub use contender::{Ours, Planning};
pub use handles::Handles;
pub use scene::Form;
