//! Fixed-function state.

use super::TargetFormats;
use crate::resource::Compare;

/// What a blend multiplies one of its sides by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum BlendFactor {
    Zero,
    One,
    SourceColor,
    OneMinusSourceColor,
    SourceAlpha,
    OneMinusSourceAlpha,
    DestinationColor,
    OneMinusDestinationColor,
    DestinationAlpha,
    OneMinusDestinationAlpha,
}

/// How a blend combines its two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum BlendOp {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

/// `op(source * incoming, destination * stored)`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlendEquation {
    /// Multiplies the incoming value.
    pub source: BlendFactor,
    /// Multiplies the stored value.
    pub destination: BlendFactor,
    /// Combines the products.
    pub op: BlendOp,
}

/// How fragments combine with what a colour attachment holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blend {
    /// For red, green and blue.
    pub color: BlendEquation,
    /// For alpha.
    pub alpha: BlendEquation,
}

impl Blend {
    /// Adds.
    pub const ADD: Self = Self::new(BlendFactor::One, BlendFactor::One);
    /// Multiplies.
    pub const MULTIPLY: Self = Self::new(BlendFactor::DestinationColor, BlendFactor::Zero);
    /// Lays a colour over, whose alpha is already multiplied in.
    pub const PREMULTIPLIED: Self = Self::new(BlendFactor::One, BlendFactor::OneMinusSourceAlpha);
    /// Lays a colour over, by its alpha.
    pub const ALPHA: Self = Self {
        color: Self::new(BlendFactor::SourceAlpha, BlendFactor::OneMinusSourceAlpha).color,
        alpha: Self::PREMULTIPLIED.alpha,
    };

    /// The sum of the two products, in all four channels.
    pub const fn new(source: BlendFactor, destination: BlendFactor) -> Self {
        let equation = BlendEquation { source, destination, op: BlendOp::Add };
        Self { color: equation, alpha: equation }
    }
}

/// How fragments reach one colour attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColorOutput {
    /// Blending.
    pub blend: Option<Blend>,
    /// Whether red, green, blue and alpha are written.
    pub write_mask: [bool; 4],
}

impl ColorOutput {
    /// They replace all its channels.
    pub const REPLACE: Self = Self { blend: None, write_mask: [true; 4] };

    /// They blend into all its channels.
    pub const fn blend(blend: Blend) -> Self {
        Self { blend: Some(blend), ..Self::REPLACE }
    }

    /// The same for only these of red, green, blue and alpha.
    #[must_use]
    pub const fn write_mask(self, write_mask: [bool; 4]) -> Self {
        Self { write_mask, ..self }
    }
}

/// What happens to a stencil value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum StencilOp {
    Keep,
    Zero,
    Replace,
    Increment,
    Decrement,
    IncrementWrap,
    DecrementWrap,
    Invert,
}

/// The stencil test for triangles that face one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StencilFace {
    /// Compares the reference with the stored value.
    pub compare: Compare,
    /// When the stencil test fails.
    pub fail: StencilOp,
    /// When it passes and the depth test fails.
    pub depth_fail: StencilOp,
    /// When both pass.
    pub pass: StencilOp,
}

/// The stencil test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stencil {
    /// For front faces, lines and points.
    pub front: StencilFace,
    /// For back faces.
    pub back: StencilFace,
    /// What is compared, and what `Replace` writes.
    pub reference: u8,
    /// The bits that are compared.
    pub read_mask: u8,
    /// The bits that are written.
    pub write_mask: u8,
}

impl Stencil {
    /// One test for both faces on all bits, which changes the value only when a fragment passes.
    pub const fn new(compare: Compare, reference: u8, pass: StencilOp) -> Self {
        let face = StencilFace { compare, fail: StencilOp::Keep, depth_fail: StencilOp::Keep, pass };
        Self { front: face, back: face, reference, read_mask: u8::MAX, write_mask: u8::MAX }
    }

    pub(crate) fn writes(&self) -> bool {
        let changes = |face: StencilFace| [face.fail, face.depth_fail, face.pass] != [StencilOp::Keep; 3];
        self.write_mask != 0 && (changes(self.front) || changes(self.back))
    }
}

/// The order of a triangle's corners, as seen in the upright picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Winding {
    #[default]
    CounterClockwise,
    Clockwise,
}

/// Which triangles are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Cull {
    #[default]
    None,
    Front,
    Back,
}

/// What is drawn of a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Fill {
    #[default]
    Solid,
    Lines,
    Points,
}

/// How vertices form primitives. Primitive restart is off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Topology {
    #[default]
    Triangles,
    TriangleStrip,
    Lines,
    LineStrip,
    Points,
}

/// All of a raster pipeline's fixed-function state. The default draws every fragment of filled triangles.
///
/// The depth and stencil tests do nothing in a pass that has no such attachment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RasterState {
    /// How vertices form primitives.
    pub topology: Topology,
    /// Which triangles face the viewer.
    pub front: Winding,
    /// Which triangles are dropped.
    pub cull: Cull,
    /// What is drawn of a triangle.
    pub fill: Fill,
    /// The depth test.
    pub depth_compare: Compare,
    /// Whether fragments that pass write their depth.
    pub depth_write: bool,
    /// Added to depth: this many of the format's smallest steps.
    pub depth_bias: f32,
    /// Added to depth: this times the triangle's depth slope.
    pub depth_slope_bias: f32,
    /// The stencil test.
    pub stencil: Option<Stencil>,
    /// Blending.
    pub blend: Option<Blend>,
    /// Whether red, green, blue and alpha are written.
    pub write_mask: [bool; 4],
    /// By location, what takes the place of `blend` and `write_mask` for one attachment.
    pub outputs: [Option<ColorOutput>; TargetFormats::MAX_COLORS],
    /// Whether alpha sets the coverage of a multisampled fragment.
    pub alpha_to_coverage: bool,
}

impl Default for RasterState {
    fn default() -> Self {
        Self {
            topology: Topology::default(),
            front: Winding::default(),
            cull: Cull::default(),
            fill: Fill::default(),
            depth_compare: Compare::Always,
            depth_write: false,
            depth_bias: 0.0,
            depth_slope_bias: 0.0,
            stencil: None,
            blend: None,
            write_mask: [true; 4],
            outputs: [None; _],
            alpha_to_coverage: false,
        }
    }
}

impl RasterState {
    /// With a depth test that writes.
    #[must_use]
    pub const fn depth(self, compare: Compare) -> Self {
        Self { depth_compare: compare, depth_write: true, ..self }
    }

    /// With a depth test that does not write.
    #[must_use]
    pub const fn depth_test(self, compare: Compare) -> Self {
        Self { depth_compare: compare, depth_write: false, ..self }
    }

    /// With a depth bias.
    #[must_use]
    pub const fn depth_bias(self, steps: f32, slope: f32) -> Self {
        Self { depth_bias: steps, depth_slope_bias: slope, ..self }
    }

    /// With a stencil test.
    #[must_use]
    pub const fn stencil(self, stencil: Stencil) -> Self {
        Self { stencil: Some(stencil), ..self }
    }

    /// With blending.
    #[must_use]
    pub const fn blend(self, blend: Blend) -> Self {
        Self { blend: Some(blend), ..self }
    }

    /// With blending and a write mask of its own for one colour attachment. No pass has one past location 7.
    #[must_use]
    pub const fn output(mut self, location: usize, output: ColorOutput) -> Self {
        if location < self.outputs.len() {
            self.outputs[location] = Some(output);
        }
        self
    }

    /// How fragments reach the colour attachment at `location`.
    pub fn output_at(&self, location: usize) -> ColorOutput {
        let own = self.outputs.get(location).copied().flatten();
        own.unwrap_or(ColorOutput { blend: self.blend, write_mask: self.write_mask })
    }

    /// With culling.
    #[must_use]
    pub const fn cull(self, cull: Cull) -> Self {
        Self { cull, ..self }
    }

    /// With another fill mode.
    #[must_use]
    pub const fn fill(self, fill: Fill) -> Self {
        Self { fill, ..self }
    }

    /// With another topology.
    #[must_use]
    pub const fn topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// Whether it lets every fragment of every triangle through, whole and unblended.
    pub(super) fn replaces_texels(&self) -> bool {
        let fills = matches!(self.topology, Topology::Triangles | Topology::TriangleStrip) && self.fill == Fill::Solid;
        let passes = self.cull == Cull::None && self.depth_compare == Compare::Always && self.stencil.is_none();
        let replaces = (0..self.outputs.len()).all(|location| self.output_at(location) == ColorOutput::REPLACE);
        fills && passes && replaces && !self.alpha_to_coverage
    }
}
