//! Motion blur by accumulation: each frame is blended into those before it.

use framewright::{Effect, Encoding, Format, Parameter, Pipeline, Result, Sampler, Stage, Texture, Usage};
use framewright_shader::Compiler;

use crate::glsl;
use crate::pictures::{Memory, fitted_input, float_format, pipeline};

pub(crate) const NAME: &str = "motion-blur";

#[derive(Clone)]
pub(crate) struct MotionBlur {
    blend: Pipeline,
    sum: Memory,
    parameters: [Parameter; 1],
}

impl MotionBlur {
    pub fn new(compiler: &Compiler) -> Result<Self> {
        let persistence = Parameter::new("persistence", [0.8]).range(0.0..=1.0);
        Ok(Self {
            blend: pipeline(compiler, glsl!("motion-blur.frag"))?,
            sum: Memory::default(),
            parameters: [persistence.help("the earlier frames' share of each frame")],
        })
    }
}

/// In eight bits, rounding would stop a trail from ever fading out.
fn sum_format(stage: &Stage<'_, '_>) -> Format {
    let format = stage.desc().format;
    let is_bounded = matches!(format.encoding(), Encoding::Unorm | Encoding::Srgb);
    let has_words = stage.facts().format(Format::Rgba16Unorm).usage.contains(Usage::ATTACHMENT);
    if is_bounded && has_words { Format::Rgba16Unorm } else { float_format(format) }
}

impl Effect for MotionBlur {
    fn name(&self) -> &str {
        NAME
    }

    fn prepare(&mut self, stage: &mut Stage<'_, '_>) {
        let (source, desc) = (fitted_input(stage), stage.desc().format(sum_format(stage)));
        let sum = stage.history("motion-blur sum", &self.sum.history, desc);
        // A dynamic size changes too often to start again each time.
        let past = sum.previous.filter(|past| past.size() == sum.next.size() || desc.most().is_some());
        let blended = (stage.fullscreen("motion-blur sum", &self.blend))
            .texture("source", source, Sampler::NEAREST)
            .texture("past", past.unwrap_or(source), Sampler::NEAREST)
            .set("persistence", self.parameters[0].value[0])
            .draw(sum.next);
        self.sum.latest = Some(blended);
    }

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        let sum = self.sum.latest.unwrap_or_else(|| stage.input());
        stage.show(NAME, sum, target)
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.parameters.to_vec()
    }

    fn set(&mut self, parameter: &str, values: &[f64]) -> Result<()> {
        Parameter::set_among(&mut self.parameters, parameter, values)
    }

    fn reset(&mut self) {
        self.sum = Memory::default();
    }
}
