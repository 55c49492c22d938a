//! A built-in shader, with the uniforms that follow from its chain.

use framewright::{Effect, Parameter, PersistentTexture, Result, Stage, Texture};

use crate::random;
use crate::shader_effect::ShaderEffect;

/// Time starts again after this many seconds, so that single precision always resolves a frame.
const PERIOD: f64 = 3600.0;

/// A shader that may declare these uniforms, which are no parameters:
///
/// - `vec2 size`: the chain's size, so that a pixel means the same whichever effect comes next.
/// - `float time`: the clock's time.
/// - `uint seed`: a random number for the clock's seed.
/// - `uint frame_seed`: a random number for its seed and its time.
#[derive(Clone)]
pub(crate) struct Clocked {
    shader: ShaderEffect,
    parameters: Vec<Parameter>,
    supplied: Vec<Supplied>,
}

#[derive(Clone, Copy)]
enum Supplied {
    Size,
    Time,
    Seed,
    FrameSeed,
}

impl Supplied {
    fn named(name: &str) -> Option<Self> {
        [Self::Size, Self::Time, Self::Seed, Self::FrameSeed].into_iter().find(|supplied| supplied.name() == name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Size => "size",
            Self::Time => "time",
            Self::Seed => "seed",
            Self::FrameSeed => "frame_seed",
        }
    }
}

impl Clocked {
    pub fn new(shader: ShaderEffect) -> Self {
        let mut parameters = shader.parameters();
        let supplied = parameters.iter().filter_map(|parameter| Supplied::named(&parameter.name)).collect();
        parameters.retain(|parameter| Supplied::named(&parameter.name).is_none());
        Self { shader, parameters, supplied }
    }

    fn supply(&mut self, stage: &Stage<'_, '_>) -> Result<()> {
        let (clock, desc, uniforms) = (stage.clock(), stage.desc(), self.shader.uniforms());
        let word = |index| (random::unit(clock.seed, index) * f64::from(u32::MAX)) as u32;
        self.supplied.iter().try_for_each(|supplied| match supplied {
            Supplied::Size => uniforms.set(supplied.name(), [desc.width, desc.height].map(f64::from)),
            Supplied::Time => uniforms.set(supplied.name(), clock.time.rem_euclid(PERIOD)),
            Supplied::Seed => uniforms.set(supplied.name(), word(0)),
            Supplied::FrameSeed => uniforms.set(supplied.name(), word(clock.time.to_bits())),
        })
    }
}

impl Effect for Clocked {
    fn name(&self) -> &str {
        self.shader.name()
    }

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        if let Err(error) = self.supply(stage) {
            stage.fail(error);
        }
        self.shader.draw(stage, target)
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.parameters.clone()
    }

    fn set(&mut self, parameter: &str, values: &[f64]) -> Result<()> {
        if self.parameters.iter().any(|known| known.name == parameter) {
            self.shader.set(parameter, values)?;
        }
        Parameter::set_among(&mut self.parameters, parameter, values)
    }

    fn set_texture(&mut self, name: &str, texture: &PersistentTexture) -> bool {
        self.shader.set_texture(name, texture)
    }
}
