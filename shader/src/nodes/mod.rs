//! Shaders that are composed from a skeleton and nodes, so that nobody writes every permutation.
//!
//! ```
//! use framewright_shader::nodes::Composer;
//!
//! let shaders = Composer::new();
//! let vertex = shaders.load("SimpleTrans<Morph, Skin>")?;
//! assert!(vertex.glsl().contains("Skin_bones"));
//! let program = shaders.program("SimpleTrans<Morph, Skin> + Surface<Fog>")?;
//! assert!(program.interface().uniforms.iter().any(|uniform| uniform.name == "Skin.bones"));
//! # Ok::<(), framewright_shader::ShaderError>(())
//! ```

mod catalog;
mod composer;

pub use composer::{Composed, Composer};
