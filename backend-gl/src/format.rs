//! Formats and shapes in GL's words.

use framewright::program::Dimension;
use framewright::{Channels, Format, Shape, TextureDesc};

use crate::sys::{self, GLbitfield, GLenum};

/// How GL stores a format, and how its texels lie in the CPU's memory.
#[derive(Clone, Copy)]
pub(crate) struct Texel {
    pub internal: GLenum,
    pub order: GLenum,
    pub component: GLenum,
}

/// GL has no BGRA storage: those formats differ from RGBA only in how they are uploaded and read back.
pub(crate) fn texel(format: Format) -> Option<Texel> {
    use sys::*;
    let (internal, order, component) = match format {
        Format::R8Unorm => (R8, RED, UNSIGNED_BYTE),
        Format::Rg8Unorm => (RG8, RG, UNSIGNED_BYTE),
        Format::Rgba8Unorm => (RGBA8, RGBA, UNSIGNED_BYTE),
        Format::Rgba8Srgb => (SRGB8_ALPHA8, RGBA, UNSIGNED_BYTE),
        Format::Bgra8Unorm => (RGBA8, BGRA, UNSIGNED_BYTE),
        Format::Bgra8Srgb => (SRGB8_ALPHA8, BGRA, UNSIGNED_BYTE),
        Format::R16Unorm => (R16, RED, UNSIGNED_SHORT),
        Format::Rg16Unorm => (RG16, RG, UNSIGNED_SHORT),
        Format::Rgba16Unorm => (RGBA16, RGBA, UNSIGNED_SHORT),
        Format::R16Float => (R16F, RED, HALF_FLOAT),
        Format::Rg16Float => (RG16F, RG, HALF_FLOAT),
        Format::Rgba16Float => (RGBA16F, RGBA, HALF_FLOAT),
        Format::R32Float => (R32F, RED, FLOAT),
        Format::Rg32Float => (RG32F, RG, FLOAT),
        Format::Rgba32Float => (RGBA32F, RGBA, FLOAT),
        Format::R8Uint => (R8UI, RED_INTEGER, UNSIGNED_BYTE),
        Format::Rgba8Uint => (RGBA8UI, RGBA_INTEGER, UNSIGNED_BYTE),
        Format::R16Uint => (R16UI, RED_INTEGER, UNSIGNED_SHORT),
        Format::R32Uint => (R32UI, RED_INTEGER, UNSIGNED_INT),
        Format::Rg32Uint => (RG32UI, RG_INTEGER, UNSIGNED_INT),
        Format::Rgba32Uint => (RGBA32UI, RGBA_INTEGER, UNSIGNED_INT),
        Format::R32Sint => (R32I, RED_INTEGER, INT),
        Format::Rgb10A2Unorm => (RGB10_A2, RGBA, UNSIGNED_INT_2_10_10_10_REV),
        Format::Rg11B10Float => (R11F_G11F_B10F, RGB, UNSIGNED_INT_10F_11F_11F_REV),
        Format::Depth16Unorm => (DEPTH_COMPONENT16, DEPTH_COMPONENT, UNSIGNED_SHORT),
        Format::Depth32Float => (DEPTH_COMPONENT32F, DEPTH_COMPONENT, FLOAT),
        Format::Depth24Stencil8 => (DEPTH24_STENCIL8, DEPTH_STENCIL, UNSIGNED_INT_24_8),
        Format::Depth32FloatStencil8 => (DEPTH32F_STENCIL8, DEPTH_STENCIL, FLOAT_32_UNSIGNED_INT_24_8_REV),
        // The facts then lack it, so core refuses it. Clippy and a test find a format that is missing here too.
        _ => return None,
    };
    Some(Texel { internal, order, component })
}

/// The same, for a format that `core` has checked against the device's facts.
pub(crate) fn known_texel(format: Format) -> Texel {
    texel(format).expect("core refuses a format that the facts lack")
}

pub(crate) fn is_srgb(format: Format) -> bool {
    format.encoding() == framewright::Encoding::Srgb
}

/// The buffers of a framebuffer that a format fills.
pub(crate) fn buffer_bits(format: Format) -> GLbitfield {
    match (format.is_depth(), format.has_stencil()) {
        (false, _) => sys::COLOR_BUFFER_BIT,
        (true, false) => sys::DEPTH_BUFFER_BIT,
        (true, true) => sys::DEPTH_BUFFER_BIT | sys::STENCIL_BUFFER_BIT,
    }
}

/// Where a format is attached. `location` counts only for colour.
pub(crate) fn attachment_point(format: Format, location: usize) -> GLenum {
    match (format.is_depth(), format.has_stencil()) {
        (false, _) => sys::COLOR_ATTACHMENT0 + location as GLenum,
        (true, false) => sys::DEPTH_ATTACHMENT,
        (true, true) => sys::DEPTH_STENCIL_ATTACHMENT,
    }
}

pub(crate) fn swizzle(channels: Channels) -> [GLenum; 4] {
    use sys::{ALPHA, BLUE, GREEN, ONE, RED, ZERO};
    match channels {
        Channels::Opaque => [RED, GREEN, BLUE, ONE],
        Channels::Luminance => [RED, RED, RED, ONE],
        Channels::LuminanceAlpha => [RED, RED, RED, GREEN],
        Channels::Alpha => [ZERO, ZERO, ZERO, RED],
        Channels::Stored => [RED, GREEN, BLUE, ALPHA],
    }
}

/// A texture target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub(crate) enum Target {
    Flat = sys::TEXTURE_2D,
    Array = sys::TEXTURE_2D_ARRAY,
    Cube = sys::TEXTURE_CUBE_MAP,
    Volume = sys::TEXTURE_3D,
    Multisampled = sys::TEXTURE_2D_MULTISAMPLE,
    MultisampledArray = sys::TEXTURE_2D_MULTISAMPLE_ARRAY,
}

impl Target {
    pub const ALL: [Self; 6] =
        [Self::Flat, Self::Array, Self::Cube, Self::Volume, Self::Multisampled, Self::MultisampledArray];

    pub fn of(desc: &TextureDesc) -> Self {
        match (desc.shape, desc.samples > 1) {
            (Shape::Array, false) => Self::Array,
            (Shape::Array, true) => Self::MultisampledArray,
            (Shape::Cube, _) => Self::Cube,
            (Shape::Volume, _) => Self::Volume,
            (Shape::Flat, true) => Self::Multisampled,
            (Shape::Flat, false) => Self::Flat,
        }
    }

    pub fn seen_as(dimension: Dimension) -> Self {
        match dimension {
            Dimension::Array => Self::Array,
            Dimension::Cube => Self::Cube,
            Dimension::Volume => Self::Volume,
            Dimension::Multisampled => Self::Multisampled,
            Dimension::Flat => Self::Flat,
        }
    }

    /// The target for `layers` of the layers of a texture with this one.
    pub fn narrowed(self, layers: u16) -> Self {
        match (self, layers) {
            (Self::Array | Self::Cube, 1) => Self::Flat,
            (Self::MultisampledArray, 1) => Self::Multisampled,
            (Self::Cube, 2..6) => Self::Array,
            _ => self,
        }
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::Multisampled | Self::MultisampledArray)
    }

    pub fn raw(self) -> GLenum {
        self as GLenum
    }

    /// The 2D target of one layer, if its layers are addressed that way.
    pub fn face(self, layer: u32) -> Option<GLenum> {
        match self {
            Self::Flat | Self::Multisampled => Some(self.raw()),
            Self::Cube => Some(sys::TEXTURE_CUBE_MAP_POSITIVE_X + layer),
            Self::Array | Self::Volume | Self::MultisampledArray => None,
        }
    }

    /// What to ask for to learn which texture is bound here.
    pub fn binding(self) -> GLenum {
        match self {
            Self::Flat => sys::TEXTURE_BINDING_2D,
            Self::Array => sys::TEXTURE_BINDING_2D_ARRAY,
            Self::Cube => sys::TEXTURE_BINDING_CUBE_MAP,
            Self::Volume => sys::TEXTURE_BINDING_3D,
            Self::Multisampled => sys::TEXTURE_BINDING_2D_MULTISAMPLE,
            Self::MultisampledArray => sys::TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_has_a_texel() {
        assert_eq!(Format::ALL.iter().find(|&&format| texel(format).is_none()), None);
    }
}
