//! The hook through which a shader compiler turns declarative passes into kernels.
//! `framewright-shader` implements it; `core` has no compiler.

use crate::Result;
use crate::backend::DeviceFacts;
use crate::pipeline::{Pipeline, Uniforms};
use crate::resource::{Sampler, TextureDesc, Usage};

/// Makes the kernels that run declarative passes. It is called only when a new plan is made.
pub trait Rewriter {
    /// The kernels that run a separable filter.
    fn filter(&mut self, filter: &FilterShape, facts: &DeviceFacts) -> Result<Replacement>;
}

/// All that a plan knows about a separable filter. Its weights may change from frame to frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FilterShape {
    /// What it reads: one flat picture.
    pub source: TextureDesc,
    /// What it writes, of the same size.
    pub target: TextureDesc,
    /// The ways in which the target can be written.
    pub target_usage: Usage,
    /// The radius class across and down. The weights are padded with zeros to `radius + 1`.
    pub radii: [u32; 2],
    /// Whether any weight is negative, which rules out merging taps by linear sampling.
    pub is_signed: bool,
}

/// A texture that a replacement's kernels use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operand {
    /// What the pass reads.
    Source,
    /// What the pass writes.
    Target,
    /// One of [`Replacement::scratch`].
    Scratch(usize),
}

/// A direction in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// Along a row.
    Horizontal,
    /// Along a column.
    Vertical,
}

/// Computes the `n`th number of a uniform from one axis's weights and the other's. Both run from the centre outward.
pub type WeightFormula = fn(weights: &[f32], other: &[f32], n: usize) -> f32;

/// One draw or dispatch of a replacement. It writes every texel of its output.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub(crate) pipeline: Pipeline,
    pub(crate) uniforms: Uniforms,
    pub(crate) inputs: Vec<(String, Operand, Sampler)>,
    pub(crate) output: Operand,
    pub(crate) dispatch: Option<(String, [u32; 3])>,
    pub(crate) feeds: Vec<(String, Axis, WeightFormula)>,
}

impl Kernel {
    /// A full-screen draw into `output`.
    pub fn draw(pipeline: &Pipeline, output: Operand) -> Self {
        let uniforms = Uniforms::new(pipeline.program());
        Self { pipeline: pipeline.clone(), uniforms, inputs: Vec::new(), output, dispatch: None, feeds: Vec::new() }
    }

    /// A dispatch that writes `output` as the storage image `binding`.
    pub fn dispatch(pipeline: &Pipeline, binding: &str, output: Operand, groups: [u32; 3]) -> Self {
        Self { dispatch: Some((binding.to_owned(), groups)), ..Self::draw(pipeline, output) }
    }

    /// Samples `input` as `binding`.
    #[must_use]
    pub fn texture(mut self, binding: &str, input: Operand, sampler: Sampler) -> Self {
        self.inputs.push((binding.to_owned(), input, sampler));
        self
    }

    /// Fills a float uniform from the filter's weights in every frame.
    #[must_use]
    pub fn weights(mut self, uniform: &str, axis: Axis, formula: WeightFormula) -> Self {
        self.feeds.push((uniform.to_owned(), axis, formula));
        self
    }

    /// The uniforms that stay the same in every frame.
    pub fn constants(&mut self) -> &mut Uniforms {
        &mut self.uniforms
    }
}

/// What runs in place of a declarative pass.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Replacement {
    /// Transient textures that the kernels pass between them.
    pub scratch: Vec<TextureDesc>,
    /// The kernels, in order.
    pub kernels: Vec<Kernel>,
    /// Why this form was chosen, for the report.
    pub reason: String,
}
