//! How vertices and indices lie in buffers.

use crate::program::Scalar;

/// The type of a vertex attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum VertexFormat {
    Float,
    Float2,
    Float3,
    Float4,
    Unorm8x4,
    Uint8x4,
    Uint,
    Uint4,
    Int,
    Int4,
}

impl VertexFormat {
    /// Its size.
    pub const fn bytes(self) -> u32 {
        match self {
            Self::Float | Self::Unorm8x4 | Self::Uint8x4 | Self::Uint | Self::Int => 4,
            Self::Float2 => 8,
            Self::Float3 => 12,
            Self::Float4 | Self::Uint4 | Self::Int4 => 16,
        }
    }

    /// The type that a shader sees.
    pub const fn scalar(self) -> Scalar {
        match self {
            Self::Uint8x4 | Self::Uint | Self::Uint4 => Scalar::Uint,
            Self::Int | Self::Int4 => Scalar::Int,
            Self::Float | Self::Float2 | Self::Float3 | Self::Float4 | Self::Unorm8x4 => Scalar::Float,
        }
    }
}

/// The attributes in one vertex buffer. They meet a shader's inputs by name; those it lacks are passed over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VertexLayout {
    pub(crate) stride: u32,
    pub(crate) per_instance: bool,
    pub(crate) attributes: Vec<(String, VertexFormat, u32)>,
}

impl VertexLayout {
    /// A buffer that advances with each vertex.
    pub fn per_vertex() -> Self {
        Self::default()
    }

    /// A buffer that advances with each instance.
    pub fn per_instance() -> Self {
        Self { per_instance: true, ..Self::default() }
    }

    /// Adds an attribute right after the last.
    #[must_use]
    pub fn attribute(mut self, name: impl Into<String>, format: VertexFormat) -> Self {
        self.attributes.push((name.into(), format, self.stride));
        self.padding(format.bytes())
    }

    /// Leaves some bytes unused.
    #[must_use]
    pub fn padding(mut self, bytes: u32) -> Self {
        self.stride = self.stride.saturating_add(bytes);
        self
    }

    /// Offers the attribute `name` as `alias` too, if it has one of that name.
    #[must_use]
    pub fn alias(mut self, name: &str, alias: impl Into<String>) -> Self {
        if let Some(&(_, format, offset)) = self.attributes.iter().find(|attribute| attribute.0 == name) {
            self.attributes.push((alias.into(), format, offset));
        }
        self
    }

    /// Whether it has an attribute of this name.
    pub fn has(&self, name: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.0 == name)
    }
}

/// The type of the indices in an index buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IndexFormat {
    /// 16 bits.
    U16,
    /// 32 bits.
    U32,
}

impl IndexFormat {
    /// The size of one index.
    pub const fn bytes(self) -> u32 {
        match self {
            Self::U16 => 2,
            Self::U32 => 4,
        }
    }
}
