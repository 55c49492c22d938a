//! How exactly the values between a filter's steps are kept.

use framewright::backend::DeviceFacts;
use framewright::{Encoding, Error, ErrorKind, Format, Result, Usage};

use super::super::kernels::holds;
use super::Shape;

/// The type of an intermediate value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Precision {
    Half,
    Single,
}

impl Precision {
    /// Halves do where both formats are no finer, and where no negative weight can magnify their rounding.
    pub(super) fn of(filter: &Shape) -> Self {
        let fits_half = |format: Format| match format.encoding() {
            Encoding::Float => format.texel_bytes() <= 2 * format.channels(),
            _ => has_byte_channels(format),
        };
        let is_enough = !filter.is_signed && fits_half(filter.source) && fits_half(filter.target);
        if is_enough { Self::Half } else { Self::Single }
    }

    /// The smallest format that keeps this precision and the channels of `target`, and can be written by `usage`.
    pub fn scratch(self, target: Format, usage: Usage, facts: &DeviceFacts) -> Result<Format> {
        const HALVES: [Format; 3] = [Format::R16Float, Format::Rg16Float, Format::Rgba16Float];
        const SINGLES: [Format; 3] = [Format::R32Float, Format::Rg32Float, Format::Rgba32Float];
        let mut formats = HALVES.into_iter().filter(|_| self == Self::Half).chain(SINGLES);
        formats.find(|&format| format.channels() >= target.channels() && holds(format, usage, facts)).ok_or_else(|| {
            Error::new(ErrorKind::UnsupportedFormat, format!("the device has no format to filter {target:?} in"))
        })
    }
}

/// Whether one linear sample of `input` may stand for two taps. Samplers place it only to 1/256 of a texel, which
/// shows in anything finer than 8 linear bits.
pub(super) fn allows_pairs(filter: &Shape, input: Format, facts: &DeviceFacts) -> bool {
    let is_coarse = |format: Format| format.encoding() == Encoding::Unorm && has_byte_channels(format);
    !filter.is_signed && facts.format(input).filters && is_coarse(filter.source) && is_coarse(filter.target)
}

fn has_byte_channels(format: Format) -> bool {
    format.channel_bits()[0] == 8
}
