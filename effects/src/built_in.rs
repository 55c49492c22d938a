//! The table of built-in effects.
//!
//! An effect that is one shader needs only its file in `glsl` and a row here:
//!
//! ```text
//! BuiltIn::new("exposure", "Brightens or darkens", |compiler| {
//!     let effect = ShaderEffect::new(compiler, glsl!("exposure.frag"))?;
//!     Ok(copies_of(effect.describe("stops", -16.0..=16.0, "each one doubles the light")?))
//! }),
//! ```

use framewright::{Effect, Result};
use framewright_shader::Compiler;

use crate::gaussian_blur::{self, GaussianBlur};
use crate::heat_vision::{self, HeatVision};

pub(crate) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new(gaussian_blur::NAME, "Blurs with a bell curve, along one axis or both", |_| {
        Ok(copies_of(GaussianBlur::new()))
    }),
    BuiltIn::new(heat_vision::NAME, "Shows the red channel as a thermal camera would", |compiler| {
        Ok(copies_of(HeatVision::new(compiler)?))
    }),
];

/// Makes instances of one effect. They share their pipelines and generated textures.
pub(crate) type Factory = Box<dyn Fn() -> Box<dyn Effect> + Send + Sync>;

fn copies_of(prototype: impl Effect + Clone + Sync) -> Factory {
    Box::new(move || Box::new(prototype.clone()))
}

/// An effect that [`Effects::create`](crate::Effects::create) can make.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// Its name.
    pub name: &'static str,
    /// What it does, in one line.
    pub summary: &'static str,
    pub(crate) build: fn(&Compiler) -> Result<Factory>,
}

impl BuiltIn {
    const fn new(name: &'static str, summary: &'static str, build: fn(&Compiler) -> Result<Factory>) -> Self {
        Self { name, summary, build }
    }
}
