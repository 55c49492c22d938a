//! The values that each format can hold. `range.glsl` brings the others into them.

use framewright::backend::DeviceFacts;
use framewright::rewrite::{Member, Study, Task};
use framewright::{Encoding, Format};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Range {
    /// From 0 to 1.
    Unit,
    /// From -1 to 1.
    Signed,
    Half,
    /// That of `Rg11B10Float`.
    PackedFloat,
    /// All that a shader can compute.
    Full,
}

impl Range {
    pub fn of(format: Format) -> Self {
        match format.encoding() {
            Encoding::Unorm | Encoding::Srgb => Self::Unit,
            Encoding::Snorm => Self::Signed,
            Encoding::Float if format == Format::Rg11B10Float => Self::PackedFloat,
            Encoding::Float if format.channel_bits()[0] == 16 => Self::Half,
            _ => Self::Full,
        }
    }

    /// The function of `range.glsl` that brings a colour into it.
    pub fn function(self) -> &'static str {
        match self {
            Self::Unit => "unit_range",
            Self::Signed => "signed_range",
            Self::Half => "half_range",
            Self::PackedFloat => "packed_float_range",
            Self::Full => "full_range",
        }
    }

    /// What is left for a draw's shader to do. The rasteriser clamps to the unit range by itself.
    pub fn left_to_draw(self) -> Self {
        if self == Self::Unit { Self::Full } else { self }
    }
}

/// Whether a pass as written may hand the driver a finite value beyond its target's greatest. Some drivers store that
/// greatest value, and others infinity.
pub(super) fn may_overflow(member: &Member, study: &Study) -> bool {
    let target = Range::of(member.target.format);
    let copied = match member.task {
        Task::Clear => return false,
        Task::Copy => Some(0),
        _ => study.copies,
    };
    let source =
        copied.and_then(|input| member.inputs[input]).map_or(Range::Full, |input| Range::of(input.desc.format));
    matches!(target, Range::Half | Range::PackedFloat) && ![Range::Unit, target].contains(&source)
}

/// Whether `clamp(x, 0.0, 1.0)` is known to turn NaN into 0, which GLSL does not promise. NVIDIA's driver makes it a
/// modifier of the instruction before, at no cost. Mesa leaves out half of it wherever it finds that `x` cannot be
/// negative.
pub(super) fn clamp_zeroes_nan(facts: &DeviceFacts) -> bool {
    facts.driver.contains("NVIDIA")
}
