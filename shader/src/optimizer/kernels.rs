//! Each of the filter's shaders as a [`Kernel`].

use std::collections::HashMap;

use framewright::backend::DeviceFacts;
use framewright::rewrite::{Axis, Kernel, Operand, WeightFormula};
use framewright::{Error, ErrorKind, Format, Pipeline, Result, Sampler, TextureDesc};

use super::precision::Precision;
use super::tile::Tile;
use super::weights::{self, LINE_RUN};
use crate::{Compiler, Shaders, Source};

/// A work group that every device allows.
const GROUP: [u32; 2] = [32, 4];

/// What one kernel reads and writes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub input: Operand,
    pub input_format: Format,
    pub output: Operand,
    pub output_desc: TextureDesc,
}

/// One axis of a filter, as a kernel of its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub axis: Axis,
    pub radius: u32,
    /// What the sum is multiplied by.
    pub factor: WeightFormula,
}

impl Line {
    fn direction(&self) -> [u32; 2] {
        match self.axis {
            Axis::Horizontal => [1, 0],
            Axis::Vertical => [0, 1],
        }
    }
}

/// Compiles each shape of kernel once. Sizes and weights are uniforms, and so no part of a shape.
#[derive(Debug)]
pub(super) struct Kernels {
    compiler: Compiler,
    pipelines: HashMap<Source, Pipeline>,
}

impl Default for Kernels {
    fn default() -> Self {
        let compiler = Compiler::new().include_text("picture.glsl", include_str!("glsl/picture.glsl"));
        Self { compiler, pipelines: HashMap::new() }
    }
}

impl Kernels {
    /// Both axes in one dispatch.
    pub fn tiled(&mut self, step: Step, tile: Tile, radii: [u32; 2], facts: &DeviceFacts) -> Result<Kernel> {
        let mut source = Source::new("tiled.comp", include_str!("glsl/tiled.comp"))
            .define("WIDTH", tile.size[0])
            .define("HEIGHT", tile.size[1])
            .define("THREADS", tile.threads)
            .define("HALVES", u32::from(tile.precision == Precision::Half));
        for (axis, radius, run) in [("X", radii[0], tile.runs[0]), ("Y", radii[1], tile.runs[1])] {
            source = source
                .define(format!("RADIUS_{axis}"), radius)
                .define(format!("RUN_{axis}"), run)
                .define(format!("EACH_INPUT_{axis}(F)"), repeat(run + 2 * radius, ""))
                .define(format!("EACH_OUTPUT_{axis}(F)"), repeat(run, ""))
                .define(format!("EACH_TAP_{axis}(F, i)"), repeat(2 * radius, ", i"));
        }
        Ok(self
            .dispatch(source, step, tile.size, facts)?
            .weights("across", Axis::Horizontal, weights::first_axis)
            .weights("down", Axis::Vertical, weights::second_axis))
    }

    /// One axis in a dispatch.
    pub fn line(&mut self, step: Step, line: Line, facts: &DeviceFacts) -> Result<Kernel> {
        let [x, y] = line.direction();
        let (group, pixels) = match line.axis {
            Axis::Horizontal => ([GROUP[1], GROUP[0]], [GROUP[1] * LINE_RUN, GROUP[0]]),
            Axis::Vertical => (GROUP, [GROUP[0], GROUP[1] * LINE_RUN]),
        };
        let source = Source::new("line.comp", include_str!("glsl/line.comp"))
            .define("THREADS_X", group[0])
            .define("THREADS_Y", group[1])
            .define("RADIUS", line.radius)
            .define("DIRECTION", format!("ivec2({x}, {y})"))
            .define("EACH_INPUT(F)", repeat(LINE_RUN, ""))
            .define("EACH_OUTPUT(F, i)", repeat(LINE_RUN, ", i"));
        let kernel = self.dispatch(source, step, pixels, facts)?;
        Ok(kernel.weights("weights", line.axis, weights::unfolded).weights("factor", line.axis, line.factor))
    }

    /// A filter of radius 0 in a dispatch.
    pub fn scale(&mut self, step: Step, facts: &DeviceFacts) -> Result<Kernel> {
        const RUN: u32 = 4;
        let source = Source::new("scale.comp", include_str!("glsl/scale.comp"))
            .define("THREADS_X", GROUP[0])
            .define("THREADS_Y", GROUP[1])
            .define("RUN", RUN);
        let kernel = self.dispatch(source, step, [GROUP[0], GROUP[1] * RUN], facts)?;
        Ok(kernel.weights("across", Axis::Horizontal, weights::plain).weights("down", Axis::Vertical, weights::plain))
    }

    /// One axis in a draw, with one texel to a tap.
    pub fn taps(&mut self, step: Step, line: Line) -> Result<Kernel> {
        self.draw_line(taps_source(), step, line, Sampler::NEAREST, weights::plain)
    }

    /// One axis in a draw, with two texels to a tap.
    pub fn pairs(&mut self, step: Step, line: Line) -> Result<Kernel> {
        let source = Source::new("pairs.frag", include_str!("glsl/pairs.frag"));
        self.draw_line(source, step, line, Sampler::LINEAR, weights::paired)
    }

    /// A draw that copies.
    pub fn copy(&mut self, input: Operand, output: Operand) -> Result<Kernel> {
        let pipeline = self.pipeline(taps_source().define("RADIUS", 0), |source| Shaders::Fullscreen(source))?;
        let mut kernel = Kernel::draw(&pipeline, output).texture("source", input, Sampler::NEAREST);
        kernel.constants().set("weights", 1.0)?;
        Ok(kernel)
    }

    fn draw_line(
        &mut self,
        source: Source,
        step: Step,
        line: Line,
        sampler: Sampler,
        formula: WeightFormula,
    ) -> Result<Kernel> {
        let pipeline = self.pipeline(source.define("RADIUS", line.radius), |source| Shaders::Fullscreen(source))?;
        let mut kernel = Kernel::draw(&pipeline, step.output).texture("source", step.input, sampler);
        kernel.constants().set("direction", line.direction())?;
        Ok(kernel.weights("weights", line.axis, formula).weights("factor", line.axis, line.factor))
    }

    /// A dispatch of a shader that includes `picture.glsl`, and writes `pixels` in each group.
    fn dispatch(&mut self, source: Source, step: Step, pixels: [u32; 2], facts: &DeviceFacts) -> Result<Kernel> {
        let TextureDesc { width, height, format, .. } = step.output_desc;
        let qualifier = format
            .image_qualifier()
            .ok_or_else(|| Error::new(ErrorKind::UnsupportedFormat, format!("{format:?} is no storage format")))?;
        // A GPU's sampler clamps for nothing. In software it is the slower way.
        let source = source.define("FORMAT", qualifier).define("CLAMPS_BY_SAMPLER", u32::from(!facts.is_software));
        let pipeline = self.pipeline(source, |source| Shaders::Compute(source))?;
        let groups = [width.div_ceil(pixels[0]), height.div_ceil(pixels[1]), 1];
        let mut kernel = Kernel::dispatch(&pipeline, "target", step.output, groups);
        kernel.constants().set("size", [width, height])?;
        kernel.constants().set("texel_size", [width, height].map(|side| 1.0 / f64::from(side)))?;
        Ok(kernel.texture("source", step.input, Sampler::NEAREST))
    }

    fn pipeline(&mut self, source: Source, stage: fn(&Source) -> Shaders<'_>) -> Result<Pipeline> {
        if let Some(pipeline) = self.pipelines.get(&source) {
            return Ok(pipeline.clone());
        }
        let compiled = self.compiler.compile(stage(&source));
        let compiled = compiled.map_err(|error| Error::new(ErrorKind::Shader, error.to_string()))?;
        let pipeline = Pipeline::new(&compiled.program);
        self.pipelines.insert(source, pipeline.clone());
        Ok(pipeline)
    }
}

fn taps_source() -> Source {
    Source::new("taps.frag", include_str!("glsl/taps.frag"))
}

/// The body of a macro that calls `F` with each index below `count`, and then `arguments`.
fn repeat(count: u32, arguments: &str) -> String {
    (0..count).map(|index| format!("F({index}{arguments}) ")).collect()
}

#[cfg(test)]
mod tests {
    use framewright::backend::{FormatSupport, Sharing};

    use super::*;

    #[test]
    fn another_size_compiles_nothing() {
        let facts = DeviceFacts::new("any", Sharing::Placed, |_| FormatSupport::default());
        let (mut kernels, format) = (Kernels::default(), Format::Rgba8Unorm);
        let tile = Tile::choose([2, 2], Precision::Half, &facts).unwrap();
        for (width, height) in [(1, 1), (640, 480), (3840, 2160)] {
            let output_desc = TextureDesc::new(width, height, format);
            let step = Step { input: Operand::Source, input_format: format, output: Operand::Target, output_desc };
            kernels.tiled(step, tile, [2, 2], &facts).unwrap();
        }
        assert_eq!(kernels.pipelines.len(), 1);
    }
}
