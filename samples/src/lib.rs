//! Small programs that show Framewright at work, and what they share.

pub mod deferred;
pub mod harness;
pub mod nodes;
pub mod orbit;
pub mod scene;

#[cfg(any(test, doctest))]
mod manual;
