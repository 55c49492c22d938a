//! The values that textures are cleared to.

use std::ops::RangeInclusive;

use super::{Encoding, Format};
use crate::error::ensure;
use crate::{Error, ErrorKind, Result};

/// What a back end clears a texture to. The variant suits the texture's format, which can hold each number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClearColor {
    /// A linear colour. Depth takes the first number, and stencil the second.
    Float([f32; 4]),
    /// For a format of unsigned integers.
    Uint([u32; 4]),
    /// For a format of signed integers.
    Sint([i32; 4]),
}

impl ClearColor {
    /// An integer format takes the whole part of each number, or the nearest that it can hold.
    #[inline]
    pub(crate) fn from_floats(format: Format, value: [f32; 4]) -> Self {
        match integer_range(format) {
            None => Self::Float(value),
            Some(range) => Self::saturated(format, value.map(|part| part as i64), range),
        }
    }

    pub(crate) fn from_integers(format: Format, value: [i64; 4]) -> Result<Self> {
        let Some(range) = integer_range(format) else {
            return Err(Error::new(ErrorKind::Invalid, format!("{format:?} holds no integers; clear it to a colour")));
        };
        for part in &value[..format.channels() as usize] {
            ensure!(range.contains(part), Invalid, "{format:?} holds {} to {}, not {part}", range.start(), range.end());
        }
        Ok(Self::saturated(format, value, range))
    }

    /// Both APIs leave an integer that is too large undefined.
    fn saturated(format: Format, value: [i64; 4], range: RangeInclusive<i64>) -> Self {
        let value = value.map(|part| part.clamp(*range.start(), *range.end()));
        match format.encoding() {
            Encoding::Sint => Self::Sint(value.map(|part| part as i32)),
            _ => Self::Uint(value.map(|part| part as u32)),
        }
    }

    /// The four numbers, as they lie in a block of uniforms.
    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        match self {
            Self::Float(value) => bytemuck::bytes_of(value),
            Self::Uint(value) => bytemuck::bytes_of(value),
            Self::Sint(value) => bytemuck::bytes_of(value),
        }
    }

    /// The depth and the stencil that it stands for in a depth format.
    #[inline]
    pub fn depth_stencil(self) -> (f32, u8) {
        match self {
            Self::Float([depth, stencil, ..]) => (depth, stencil as u8),
            Self::Uint(_) | Self::Sint(_) => unreachable!("a depth format is cleared to floats"),
        }
    }
}

/// What each channel can hold, if the format is one of integers.
#[inline]
fn integer_range(format: Format) -> Option<RangeInclusive<i64>> {
    let bits = || 8 * format.texel_bytes() / format.channels();
    match format.encoding() {
        Encoding::Uint => Some(0..=(1 << bits()) - 1),
        Encoding::Sint => Some(-(1 << (bits() - 1))..=(1 << (bits() - 1)) - 1),
        Encoding::Unorm | Encoding::Srgb | Encoding::Float | Encoding::Depth | Encoding::DepthStencil => None,
    }
}
