//! Programs with the state that they run in.

mod state;
mod uniforms;
mod vertex;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use state::{
    Blend, BlendEquation, BlendFactor, BlendOp, ColorOutput, Cull, Fill, RasterState, Stencil, StencilFace, StencilOp,
    Topology, Winding,
};
pub use uniforms::{UniformValue, Uniforms};
pub(crate) use uniforms::{find_uniform, set_uniform};
pub use vertex::{IndexFormat, VertexFormat, VertexLayout};

use crate::check::binding_access;
use crate::program::{Binding, BindingKind, Program};
use crate::resource::{Access, Format, Identity, IdentityKey};
use crate::{Error, Result};

/// A program with its fixed-function state. Plain data, cheap to clone, and tied to no device.
///
/// A renderer builds the driver's pipeline the first time that it meets this value with a set of attachment formats,
/// so make it once and keep it.
#[derive(Clone, Debug)]
pub struct Pipeline(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    identity: Identity,
    program: Program,
    state: RasterState,
    vertices: Vec<VertexLayout>,
    replaces_texels: bool,
    has_separate_samplers: bool,
    /// What each binding does to the resource in it. Every frame asks.
    accesses: Box<[Access]>,
}

impl Pipeline {
    /// A compute pipeline, or a raster one with the default state and no vertex buffers.
    pub fn new(program: &Program) -> Self {
        Self::raster(program, RasterState::default(), &[])
    }

    /// A raster pipeline. `vertices[i]` describes the vertex buffer in slot `i`.
    pub fn raster(program: &Program, state: RasterState, vertices: &[VertexLayout]) -> Self {
        Self(Arc::new(Parts {
            identity: Identity::default(),
            program: program.clone(),
            state,
            vertices: vertices.into(),
            replaces_texels: state.replaces_texels() && !program.interface().discards,
            has_separate_samplers: program
                .interface()
                .bindings
                .iter()
                .any(|binding| binding.kind == BindingKind::Sampler),
            accesses: program.interface().bindings.iter().map(binding_access).collect(),
        }))
    }

    /// Its program.
    pub fn program(&self) -> &Program {
        &self.0.program
    }

    /// Its fixed-function state.
    pub fn state(&self) -> &RasterState {
        &self.0.state
    }

    pub(crate) fn vertices(&self) -> &[VertexLayout] {
        &self.0.vertices
    }

    /// Whether each texel under its triangles gets the shader's colour, whatever was there.
    #[inline]
    pub(crate) fn replaces_texels(&self) -> bool {
        self.0.replaces_texels
    }

    #[inline]
    pub(crate) fn has_separate_samplers(&self) -> bool {
        self.0.has_separate_samplers
    }

    /// What the binding at `index` does to the resource in it.
    #[inline]
    pub(crate) fn access(&self, index: usize) -> Access {
        self.0.accesses[index]
    }

    pub(crate) fn identity(&self) -> &Identity {
        &self.0.identity
    }

    pub(crate) fn key(&self) -> IdentityKey {
        self.0.identity.key()
    }

    #[inline]
    pub(crate) fn binding(&self, name: &str) -> Result<(usize, &Binding)> {
        let bindings = &self.program().interface().bindings;
        bindings.iter().enumerate().find(|(_, binding)| binding.name == name).ok_or_else(|| {
            Error::unknown_name("texture or buffer", name, bindings.iter().map(|binding| binding.name.as_str()))
        })
    }
}

/// The formats of a raster pass's attachments: all that a pipeline must know about its target.
#[derive(Clone, Copy, Debug, Eq)]
pub struct TargetFormats {
    colors: [Format; Self::MAX_COLORS],
    color_count: u8,
    depth: Option<Format>,
    samples: u8,
    /// 0 unless the pass is multiview.
    pub(crate) views: u8,
}

impl PartialEq for TargetFormats {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.words() == other.words()
    }
}

impl Hash for TargetFormats {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.words().hash(state);
    }
}

impl TargetFormats {
    /// The most colour attachments that a pass can have.
    pub const MAX_COLORS: usize = 8;

    pub(crate) const NONE: Self =
        Self { colors: [Format::R8Unorm; Self::MAX_COLORS], color_count: 0, depth: None, samples: 1, views: 0 };

    /// The colour attachments' formats, by location.
    pub fn colors(&self) -> &[Format] {
        &self.colors[..self.color_count.into()]
    }

    /// The depth attachment's format.
    pub fn depth(&self) -> Option<Format> {
        self.depth
    }

    /// The samples in each texel.
    pub fn samples(&self) -> u8 {
        self.samples
    }

    /// One bit for each view of a multiview pass, as Vulkan's `viewMask`. It is 0 in any other pass.
    pub fn view_mask(&self) -> u32 {
        1_u32.unbounded_shl(self.views.into()).wrapping_sub(1)
    }

    /// Quick to hash and compare, since each pass looks its pipeline up by them.
    #[inline]
    fn words(&self) -> (u64, u32) {
        let depth = self.depth.map_or(u8::MAX, |format| format as u8);
        let colors = u64::from_ne_bytes(self.colors.map(|format| format as u8));
        (colors, u32::from_ne_bytes([self.color_count, depth, self.samples, self.views]))
    }

    #[inline]
    pub(crate) fn add(&mut self, format: Format, samples: u8) {
        self.samples = samples;
        if format.is_depth() {
            self.depth = Some(format);
        } else if let Some(slot) = self.colors.get_mut(usize::from(self.color_count)) {
            *slot = format;
            self.color_count += 1;
        }
    }
}
