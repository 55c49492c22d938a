//! The values that textures are cleared to.

use std::ops::RangeInclusive;

use super::{Encoding, Format};
use crate::Result;
use crate::error::ensure;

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
        match format.encoding() {
            Encoding::Uint | Encoding::Sint => Self::saturated(format, value.map(|part| part as i64)),
            _ => Self::Float(value),
        }
    }

    pub(crate) fn from_integers(format: Format, value: [i64; 4]) -> Result<Self> {
        let holds_integers = format.is_integer() && !format.is_depth();
        ensure!(holds_integers, Invalid, "{format:?} holds no integers; clear it to a colour");
        for (part, range) in value.iter().zip(integer_ranges(format)).take(format.channels() as usize) {
            ensure!(range.contains(part), Invalid, "{format:?} holds {} to {}, not {part}", range.start(), range.end());
        }
        Ok(Self::saturated(format, value))
    }

    /// Both APIs leave an integer that is too large undefined.
    fn saturated(format: Format, mut value: [i64; 4]) -> Self {
        for (part, range) in value.iter_mut().zip(integer_ranges(format)) {
            *part = (*part).clamp(*range.start(), *range.end());
        }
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

/// What each channel of a format of integers can hold.
fn integer_ranges(format: Format) -> [RangeInclusive<i64>; 4] {
    format.channel_bits().map(|bits| {
        let count = 1 << bits;
        let least = if format.encoding() == Encoding::Sint { -(count / 2) } else { 0 };
        least..=least + count - 1
    })
}
