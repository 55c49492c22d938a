//! One view from a centimetre to thousands of kilometres, with four ways of keeping its depths apart.

mod air;
mod pattern;
mod planet;
mod shaders;

use air::Air;
use clap::{Parser, ValueEnum};
use framewright::{Chain, EffectId, Format, Graph, Texture, Usage};
use framewright_effects::Effects;
use framewright_effects::layers::{DepthMode, Layers};
use framewright_samples::harness::{self, Options, Sample};
use framewright_samples::orbit::{Orbit, typed};
use framewright_shader::automatic::Camera;
use glam::{Mat4, Vec3, vec2};
use pattern::Pattern;
use planet::Planet;
use winit::event::WindowEvent;

/// The flight's distances from its subject, as powers of ten of a metre: 1 cm to 10,000 km.
const DECADES: [f32; 2] = [-2.0, 7.0];
const SECONDS_THERE_AND_BACK: f32 = 60.0;

/// Flies from 1 cm to 10,000 km and back, past knots that grow tenfold from each to the next.
///
/// Drag to turn, and scroll to move along the flight. Keys: 1 to 4 for the modes, and T for the test pattern.
#[derive(Parser)]
#[command(name = "layers")]
struct Arguments {
    /// How depths are kept apart.
    #[arg(long, value_enum, default_value_t = Mode::Sliced, ignore_case = true)]
    mode: Mode,
    /// Draws a green plate just before a red one in each decade of distance. Any red is a depth fault.
    #[arg(long)]
    test_pattern: bool,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Mode {
    /// One 24-bit depth range.
    Single,
    /// Several 24-bit ranges, drawn from far to near.
    Sliced,
    /// One range of reversed floats.
    Reversed,
    /// One 24-bit range of logarithms.
    Log,
}

impl From<Mode> for DepthMode {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Single => Self::Single,
            Mode::Sliced => Self::Sliced,
            Mode::Reversed => Self::Reversed,
            Mode::Log => Self::Logarithmic,
        }
    }
}

struct Flight {
    mode: Mode,
    shows_pattern: bool,
    orbit: Orbit,
    layers: Layers,
    pattern: Pattern,
    planet: Planet,
    /// With no effect, so that the pattern's colours stay pure.
    plain: Chain,
    chain: Chain,
    air: EffectId,
}

impl Flight {
    fn camera(&self, aspect: f32, time: f32) -> Camera {
        // It starts a few kilometres away, on its way out.
        let phase = 1.8 + std::f32::consts::TAU * time / SECONDS_THERE_AND_BACK;
        let [nearest, farthest] = DECADES;
        let decade = nearest + (farthest - nearest) * 0.5 * (1.0 - phase.cos()) - 0.1 * self.orbit.zoom;
        let decade = decade.clamp(nearest, farthest);
        let (distance, leaving) = (10.0_f32.powf(decade), ((decade - 4.0) / 3.0).clamp(0.0, 1.0));
        // Far out the camera rises, and tips toward the planet's centre.
        let subject = Vec3::Y * distance * 0.2 * (1.0 - leaving.powi(4));
        let view = self.orbit.view(subject, distance, vec2(0.0, 0.05 + leaving.powi(3)));
        Camera::perspective(Mat4::from_rotation_x(0.2 * leaving.powi(4)) * view, 0.8, aspect, 0.002, 2e7)
    }
}

impl Sample for Flight {
    fn declare<'f>(&'f mut self, graph: &mut Graph<'f>, target: Texture, time: f32) -> Texture {
        let has_24_bits = graph.facts().format(Format::Depth24Stencil8).usage.contains(Usage::ATTACHMENT);
        // Where there is no such format, floats have just as many bits near the far plane.
        let format = (has_24_bits && self.mode != Mode::Reversed).then_some(Format::Depth24Stencil8);
        self.layers.set_mode(self.mode.into()).set_depth_format(format);

        let [width, height] = target.size();
        let camera = self.camera(width as f32 / height as f32, time);
        let (layers, pattern, planet) = (&self.layers, &self.pattern, &self.planet);
        if self.shows_pattern {
            let mut scene = layers.scene(&pattern::camera(), |graph: &mut Graph<'f>, slice, _, attachments| {
                pattern.draw(graph, slice, attachments);
            });
            return self.plain.render(graph, &mut scene, target);
        }
        if let Some(air) = self.chain.effect_as::<Air>(self.air) {
            air.camera = camera;
        }
        let mut scene = layers.scene(&camera, |graph: &mut Graph<'f>, slice, _, attachments| {
            planet.draw(graph, slice, attachments);
        });
        self.chain.render(graph, &mut scene, target)
    }

    fn event(&mut self, event: &WindowEvent) {
        self.orbit.event(event);
        match typed(event) {
            Some('t') => self.shows_pattern = !self.shows_pattern,
            Some(digit @ '1'..='4') => self.mode = Mode::value_variants()[digit as usize - '1' as usize],
            _ => {}
        }
    }
}

fn main() -> anyhow::Result<()> {
    let Arguments { mode, test_pattern, options } = Arguments::parse();
    let (effects, compiler) = (Effects::new()?, shaders::compiler());
    let mut chain = effects.chain();
    chain.set_format(Some(Format::Rgba16Float));
    let air = chain.push(Air::new(&compiler)?);
    chain.push(effects.create("tone-map")?);
    let mut flight = Flight {
        mode,
        shows_pattern: test_pattern,
        orbit: Orbit::default(),
        layers: Layers::new(mode.into())?,
        pattern: Pattern::new(&compiler),
        planet: Planet::new(&compiler),
        plain: effects.chain(),
        chain,
        air,
    };
    harness::run("Framewright: layers", &options, &mut flight)
}
