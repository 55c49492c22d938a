//! The table of built-in effects. One that is a single shader needs only its file in `glsl` and a row here.

use framewright::{Effect, Result};
use framewright_shader::{Compiler, Source};

use crate::clocked::Clocked;
use crate::gaussian_blur::{self, GaussianBlur};
use crate::glsl;
use crate::heat_vision::{self, HeatVision};
use crate::lut::{self, Lut};
use crate::shader_effect::{Description, ShaderEffect};

/// The row of an effect that is the shader of the same name, with the range and the help of each parameter.
macro_rules! shader {
    ($name:literal, $summary:literal $(, $parameter:ident: $range:expr => $help:literal)* $(,)?) => {
        BuiltIn::new($name, $summary, |compiler| {
            let source = Source::new(concat!($name, ".frag"), include_str!(concat!("glsl/", $name, ".frag")));
            one_shader(compiler, &source, &[$((stringify!($parameter), $range, $help)),*])
        })
    };
}

pub(crate) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new(gaussian_blur::NAME, "Blurs with a bell curve, along one axis or both", |_| {
        Ok(copies_of(GaussianBlur::new()))
    }),
    BuiltIn::new(heat_vision::NAME, "Shows the red channel as a thermal camera would", |compiler| {
        Ok(copies_of(HeatVision::new(compiler)?))
    }),
    shader!("exposure", "Brightens or darkens", stops: -16.0..=16.0 => "each one doubles the light"),
    shader!("color-matrix", "Mixes the colour channels",
        red: -8.0..=8.0 => "the new red, as shares of red, green and blue",
        green: -8.0..=8.0 => "the new green",
        blue: -8.0..=8.0 => "the new blue",
        offset: -1.0..=1.0 => "is added afterwards",
    ),
    shader!("tone-map", "Brings bright light into the range of a screen",
        white: 1.0..=64.0 => "the level that becomes white",
    ),
    shader!("vignette", "Darkens the corners",
        strength: 0.0..=1.0 => "the share of light that the corners lose",
        radius: 0.0..=1.0 => "where darkening starts; 1 is the corner",
    ),
    BuiltIn::new(lut::NAME, "Grades colour through a .cube table, the texture \"lut\"", |compiler| {
        Ok(copies_of(Lut::new(compiler)?))
    }),
    shader!("dither", "Keeps few levels, and scatters noise to hide the steps",
        levels: 2.0..=256.0 => "how many each channel keeps",
    ),
];

/// Makes instances of one effect. They share their pipelines and generated textures.
pub(crate) type Factory = Box<dyn Fn() -> Box<dyn Effect> + Send + Sync>;

fn copies_of(prototype: impl Effect + Clone + Sync) -> Factory {
    Box::new(move || Box::new(prototype.clone()))
}

fn one_shader(compiler: &Compiler, source: &Source, parameters: &[Description]) -> Result<Factory> {
    Ok(copies_of(Clocked::new(ShaderEffect::new(compiler, source)?.described(parameters)?)))
}

/// `compiler`, with the files that the built-in shaders include.
pub(crate) fn with_includes(compiler: &Compiler) -> Compiler {
    let includes = [glsl!("random.glsl"), glsl!("luminance.glsl")];
    includes.iter().fold(compiler.clone(), |compiler, source| compiler.include_text(source.name(), source.text()))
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
