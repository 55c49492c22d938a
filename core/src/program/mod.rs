//! Compiled shaders and their reflection, as plain data. `framewright-shader` makes them.

mod code;
mod interface;

pub use code::{Program, StageCode};
pub use interface::{Binding, BindingKind, Dimension, Interface, Port, Scalar, Stages, Uniform};
