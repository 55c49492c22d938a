//! What a window's images hold, and when they are shown.

use ash::vk;
use framewright::Format;

use crate::format::format_to_vk;

/// What a window's images hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Output {
    /// 8 bits of an sRGB format: shaders write linear colour.
    Srgb,
    /// 8 bits, shown as they are: shaders write sRGB's curve themselves.
    Unorm,
    /// The same in 10 bits.
    TenBit,
    /// 10 bits of the PQ curve, with BT.2020's primaries. Shaders write that curve themselves.
    Hdr10,
    /// Linear halves with sRGB's primaries, in which 1 is 80 nits.
    ScRgb,
}

impl Output {
    const ALL: [Self; 5] = [Self::Srgb, Self::Unorm, Self::TenBit, Self::Hdr10, Self::ScRgb];

    /// Those that a kernel can write come first.
    fn formats(self) -> &'static [Format] {
        match self {
            Self::Srgb => &[Format::Bgra8Srgb, Format::Rgba8Srgb],
            Self::Unorm => &[Format::Rgba8Unorm, Format::Bgra8Unorm],
            Self::TenBit | Self::Hdr10 => &[Format::Rgb10A2Unorm, Format::Bgr10A2Unorm],
            Self::ScRgb => &[Format::Rgba16Float],
        }
    }

    pub(super) fn color_space(self) -> vk::ColorSpaceKHR {
        match self {
            Self::Srgb | Self::Unorm | Self::TenBit => vk::ColorSpaceKHR::SRGB_NONLINEAR,
            Self::Hdr10 => vk::ColorSpaceKHR::HDR10_ST2084_EXT,
            Self::ScRgb => vk::ColorSpaceKHR::EXTENDED_SRGB_LINEAR_EXT,
        }
    }

    /// Each that a surface has, with its format.
    pub(super) fn among(offered: &[vk::SurfaceFormatKHR]) -> Vec<(Self, Format)> {
        let with_format = |output: Self| {
            let color_space = output.color_space();
            let is_offered = |&format: &Format| {
                offered.contains(&vk::SurfaceFormatKHR { format: format_to_vk(format), color_space })
            };
            Some((output, output.formats().iter().copied().find(is_offered)?))
        };
        Self::ALL.into_iter().filter_map(with_format).collect()
    }
}

/// When a presented image is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PresentMode {
    /// Each at a refresh of its own. Every window has this.
    Fifo,
    /// The same, but one that is late is shown at once, and may tear.
    FifoRelaxed,
    /// The newest at each refresh.
    Mailbox,
    /// At once, and so it may tear.
    Immediate,
}

impl PresentMode {
    pub(super) fn raw(self) -> vk::PresentModeKHR {
        match self {
            Self::Fifo => vk::PresentModeKHR::FIFO,
            Self::FifoRelaxed => vk::PresentModeKHR::FIFO_RELAXED,
            Self::Mailbox => vk::PresentModeKHR::MAILBOX,
            Self::Immediate => vk::PresentModeKHR::IMMEDIATE,
        }
    }

    pub(super) fn among(offered: &[vk::PresentModeKHR]) -> Vec<Self> {
        let all = [Self::Fifo, Self::FifoRelaxed, Self::Mailbox, Self::Immediate];
        all.into_iter().filter(|mode| offered.contains(&mode.raw())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_needs_both_its_format_and_its_colour_space() {
        let offered = [
            (vk::Format::B8G8R8A8_UNORM, vk::ColorSpaceKHR::SRGB_NONLINEAR),
            (vk::Format::A2R10G10B10_UNORM_PACK32, vk::ColorSpaceKHR::HDR10_ST2084_EXT),
            (vk::Format::R16G16B16A16_SFLOAT, vk::ColorSpaceKHR::SRGB_NONLINEAR),
        ];
        let offered = offered.map(|(format, color_space)| vk::SurfaceFormatKHR { format, color_space });
        assert_eq!(
            Output::among(&offered),
            [(Output::Unorm, Format::Bgra8Unorm), (Output::Hdr10, Format::Bgr10A2Unorm)]
        );
    }
}
