//! What a program takes and gives, as its compiler found it.

use serde::{Deserialize, Serialize};

use super::{AutomaticUniform, DescribedTexture};
use crate::resource::{Encoding, Format, Stages};

/// The type of one component of a shader value. Each takes four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scalar {
    /// `float`
    Float,
    /// `int`
    Int,
    /// `uint`
    Uint,
    /// `bool`
    Bool,
}

impl Scalar {
    /// The type that shaders use for a format's channels.
    pub const fn of(format: Format) -> Self {
        match format.encoding() {
            Encoding::Uint | Encoding::Stencil => Self::Uint,
            Encoding::Sint => Self::Int,
            Encoding::Unorm
            | Encoding::Snorm
            | Encoding::Srgb
            | Encoding::Float
            | Encoding::Depth
            | Encoding::DepthStencil => Self::Float,
        }
    }
}

/// A loose uniform's place in the program's one std140 block. A struct is listed by member, as `light[0].color`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Uniform {
    /// The name in the source.
    pub name: String,
    /// The type of its components.
    pub scalar: Scalar,
    /// Components in a vector, or rows in a matrix.
    pub rows: u32,
    /// Columns in a matrix, 16 bytes apart; otherwise 1.
    pub columns: u32,
    /// Elements in an array, `16 * columns` bytes apart; otherwise 1.
    pub elements: u32,
    /// Bytes from the start of the block.
    pub offset: u32,
    /// In place of std140's distances, for a member of push constants.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strides: Option<Strides>,
}

/// The bytes from one part of a [`Uniform`] to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Strides {
    /// Within a vector or a column.
    pub row: u32,
    /// Between the columns of a matrix.
    pub column: u32,
    /// Between the elements of an array.
    pub element: u32,
}

impl Uniform {
    /// A scalar or vector. Set the other fields for a matrix or an array.
    pub fn new(name: impl Into<String>, scalar: Scalar, rows: u32, offset: u32) -> Self {
        Self { name: name.into(), scalar, rows, columns: 1, elements: 1, offset, strides: None }
    }

    /// How many numbers it holds in all.
    pub fn components(&self) -> usize {
        self.rows as usize * self.columns as usize * self.elements as usize
    }

    /// Where its `index`th number lies in the block.
    pub fn component_offset(&self, index: usize) -> usize {
        let rows = self.rows as usize;
        let (row, column) = (index % rows, index / rows);
        let Some(strides) = self.strides else { return self.offset as usize + column * 16 + row * 4 };
        let (column, element) = (column % self.columns as usize, column / self.columns as usize);
        self.offset as usize
            + row * strides.row as usize
            + column * strides.column as usize
            + element * strides.element as usize
    }
}

/// The shape in which a shader sees a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dimension {
    /// `sampler2D`
    Flat,
    /// `sampler2DArray`
    Array,
    /// `samplerCube`
    Cube,
    /// `sampler3D`
    Volume,
    /// `sampler2DMS`
    Multisampled,
    /// `samplerCubeArray`
    CubeArray,
}

/// What must be bound to a [`Binding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BindingKind {
    /// A texture with a sampler.
    Sampled {
        /// Its shape.
        dimension: Dimension,
        /// The type of its channels.
        scalar: Scalar,
        /// Whether it is a shadow sampler.
        compares: bool,
    },
    /// One mip level, as a storage image.
    StorageImage {
        /// Its shape.
        dimension: Dimension,
        /// The format in its layout qualifier.
        format: Format,
        /// False for `writeonly`.
        reads: bool,
        /// False for `readonly`.
        writes: bool,
    },
    /// A named uniform block.
    UniformBuffer {
        /// The block's size.
        bytes: u32,
    },
    /// A `buffer` block.
    StorageBuffer {
        /// The block's size without its unsized array.
        bytes: u32,
        /// False for `writeonly`.
        reads: bool,
        /// False for `readonly`.
        writes: bool,
    },
    /// A texture with no sampler of its own.
    Texture {
        /// Its shape.
        dimension: Dimension,
        /// The type of its channels.
        scalar: Scalar,
    },
    /// A sampler with no texture of its own.
    Sampler,
}

/// A texture or buffer that a program uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Binding {
    /// The variable's name in the source, or the block's.
    pub name: String,
    /// What must be bound.
    pub kind: BindingKind,
    /// The stages that use it. Empty if it is declared but unused: then it may stay unbound.
    pub stages: Stages,
    /// The `binding` that a texture's source states. Back ends ignore it; to a material it names a texture unit.
    pub stated: Option<u32>,
    /// Its index in an array. An array is a run of bindings that are called `name[0]`, `name[1]` and so on.
    #[serde(default)]
    pub element: u32,
}

impl Binding {
    /// A binding that `stages` use.
    pub fn new(name: impl Into<String>, kind: BindingKind, stages: Stages) -> Self {
        Self { name: name.into(), kind, stages, stated: None, element: 0 }
    }

    /// The run of bindings that stands for an array of this one.
    pub fn array(&self, length: u32) -> impl Iterator<Item = Self> {
        (0..length).map(|element| Self {
            name: format!("{}[{element}]", self.name),
            stated: self.stated.map(|first| first.saturating_add(element)),
            element,
            ..*self
        })
    }
}

/// A vertex input or a fragment output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Port {
    /// The name in the source.
    pub name: String,
    /// Its location. A matrix or array is listed once for each location, as `name[0]`, `name[1]` and so on.
    pub location: u32,
    /// The type of its components.
    pub scalar: Scalar,
}

impl Port {
    /// A port at `location`.
    pub fn new(name: impl Into<String>, location: u32, scalar: Scalar) -> Self {
        Self { name: name.into(), location, scalar }
    }
}

/// Everything that a program takes and gives, over all its stages.
///
/// In SPIR-V, all is in set 0: the block of loose uniforms at binding 0, and `bindings[i]` at binding `i + 1`.
/// In GLSL text, that block is named `fw_uniforms`, and `bindings[i]` (the variable, or the block) `fw_binding_{i}`.
/// An array goes by its first element. GLSL has a separate texture `t` once for each sampler `s` that it meets, as
/// `fw_binding_{t}_with_{s}`, and as `fw_binding_{t}_with_none` where it meets none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Interface {
    /// The loose uniforms, in source order.
    pub uniforms: Vec<Uniform>,
    /// The whole block, holding the uniforms' initialisers and zero elsewhere. Empty if there are no loose uniforms.
    pub defaults: Vec<u8>,
    /// Whether that block is the push constants, and has no binding.
    pub has_push_constants: bool,
    /// Textures and buffers, in source order.
    pub bindings: Vec<Binding>,
    /// The vertex shader's inputs.
    pub inputs: Vec<Port>,
    /// The fragment shader's outputs.
    pub outputs: Vec<Port>,
    /// A compute shader's work-group size.
    pub group_size: [u32; 3],
    /// The bytes of shared memory that a compute shader declares.
    pub shared_bytes: u32,
    /// Whether the fragment shader can discard, and so leave texels unwritten.
    pub discards: bool,
    /// The uniforms that a parameter table binds to automatic values.
    pub automatics: Vec<AutomaticUniform>,
    /// The textures that a parameter table describes.
    pub described: Vec<DescribedTexture>,
}
