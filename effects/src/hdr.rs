//! Automatic exposure: the picture's mean brightness, an eye that follows it, and a tone curve.

use framewright::{Effect, Format, Graph, Parameter, Pipeline, Result, Sampler, Stage, Texture};
use framewright_shader::Compiler;

use crate::glsl;
use crate::pictures::{Memory, pipeline, sampler};

pub(crate) const NAME: &str = "hdr";

/// The side of the square of texels that one pass sums into one.
const BLOCK: u32 = 8;

#[derive(Clone)]
pub(crate) struct Hdr {
    measure: Pipeline,
    reduce: Pipeline,
    adapt: Pipeline,
    expose: Pipeline,
    eye: Memory,
    parameters: [Parameter; 4],
}

impl Hdr {
    pub fn new(compiler: &Compiler) -> Result<Self> {
        let sum = glsl!("hdr-sum.frag").clone().define("BLOCK", BLOCK);
        Ok(Self {
            measure: pipeline(compiler, &sum.clone().define("FIRST", 1))?,
            reduce: pipeline(compiler, &sum)?,
            adapt: pipeline(compiler, glsl!("hdr-adapt.frag"))?,
            expose: pipeline(compiler, glsl!("hdr.frag"))?,
            eye: Memory::default(),
            parameters: [
                Parameter::new("key", [0.5]).range(0.0..=4.0).help("the level that the mean luminance is brought to"),
                Parameter::new("white", [4.0]).range(1.0..=64.0).help("the level that then becomes white"),
                Parameter::new("adaptation", [0.5]).range(0.0..=60.0).help("the eye's time constant, in seconds"),
                Parameter::new("most_stops", [8.0]).range(0.0..=16.0).help("how far it may brighten or darken"),
            ],
        })
    }

    /// One texel with the sum of every pixel's luminance, in stops.
    fn sum_stops(&self, graph: &mut Graph<'_>, source: Texture) -> Texture {
        let (mut sums, mut pipeline) = (source, &self.measure);
        loop {
            let desc = sums.desc().flat(Format::R32Float).resized(|side| side.div_ceil(BLOCK));
            // A dynamic size takes as many passes as its most, so that they are the same in every frame.
            let [width, height] = desc.most().unwrap_or([desc.width, desc.height]);
            let fewer = graph.texture(
                "hdr luminance",
                if width.max(height) == 1 { desc.sized(desc.width, desc.height) } else { desc },
            );
            sums = graph.fullscreen("hdr luminance", pipeline).texture("source", sums, Sampler::NEAREST).draw(fewer);
            pipeline = &self.reduce;
            if width.max(height) <= 1 {
                return sums;
            }
        }
    }
}

impl Effect for Hdr {
    fn name(&self) -> &str {
        NAME
    }

    fn prepare(&mut self, stage: &mut Stage<'_, '_>) {
        let [_, _, seconds, _] = self.parameters.each_ref().map(|parameter| parameter.value[0]);
        let kept = if seconds > 0.0 { (-stage.clock().delta.abs() / seconds).exp() } else { 0.0 };
        let source = stage.input().mip(0);
        let sum = self.sum_stops(stage, source);
        let eye = stage.history("hdr eye", &self.eye.history, sum.desc());
        let adapted = (stage.fullscreen("hdr eye", &self.adapt))
            .texture("sum", sum, Sampler::NEAREST)
            .texture("past", eye.previous.unwrap_or(sum), Sampler::NEAREST)
            .set("pixels", source.size().map(f64::from).iter().product::<f64>())
            // A clock that is not a number must not blind the eye for good.
            .set("kept", eye.previous.map_or(0.0, |_| kept.max(0.0)))
            .draw(eye.next);
        self.eye.latest = Some(adapted);
    }

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        let [key, white, _, most_stops] = self.parameters.each_ref().map(|parameter| parameter.value[0]);
        let source = stage.input();
        let Some(eye) = self.eye.latest else { return stage.show(NAME, source, target) };
        let sampler = sampler(stage, source);
        (stage.fullscreen(NAME, &self.expose))
            .texture("source", source, sampler)
            .texture("eye", eye, Sampler::NEAREST)
            .set("key", key)
            .set("white", white)
            .set("most_stops", most_stops)
            .draw(target)
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.parameters.to_vec()
    }

    fn set(&mut self, parameter: &str, values: &[f64]) -> Result<()> {
        Parameter::set_among(&mut self.parameters, parameter, values)
    }

    fn reset(&mut self) {
        self.eye = Memory::default();
    }
}
