//! Picture effects for Framewright: the built-in ones, and any fragment shader.
//!
//! ```
//! use framewright_effects::Effects;
//!
//! let effects = Effects::new()?;
//! let mut chain = effects.chain();
//! chain.push(effects.create("heat-vision")?);
//! chain.push(effects.create("gaussian-blur")?);
//! chain.set("gaussian-blur.sigma", &[2.0])?;
//! // In each frame: let screen = chain.apply(&mut frame, picture, screen);
//! # Ok::<(), framewright::Error>(())
//! ```

#![forbid(unsafe_code)]

pub mod layers;
pub mod lights;
pub mod materials;

mod bloom;
mod built_in;
mod clocked;
mod cube;
mod depth_of_field;
mod effects;
mod gaussian_blur;
mod hdr;
mod heat_vision;
mod lut;
mod motion_blur;
mod node_effect;
mod patterns;
mod pictures;
mod random;
mod reload;
mod shader_effect;

pub use built_in::BuiltIn;
pub use cube::Cube;
pub use effects::Effects;
/// The version whose vectors and matrices [`materials`] and [`lights`] take.
pub use glam;
pub use lut::Lut;
pub use node_effect::NodeEffect;
pub use reload::{Reloader, Watch};
pub use shader_effect::ShaderEffect;

/// A shader of this crate's `glsl` folder.
macro_rules! glsl {
    ($file:literal) => {
        &framewright_shader::Source::new($file, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/glsl/", $file)))
    };
}
pub(crate) use glsl;
