//! Formats, usages and rectangles in Vulkan's terms.

use ash::vk;
use framewright::backend::ClearColor;
use framewright::{Channels, Encoding, Format, Rect, Usage};

/// What an sRGB image needs to be a storage image, which it can be only through a view of another format.
pub(crate) const RAW_VIEWS: vk::ImageCreateFlags = vk::ImageCreateFlags::from_raw(
    vk::ImageCreateFlags::MUTABLE_FORMAT.as_raw() | vk::ImageCreateFlags::EXTENDED_USAGE.as_raw(),
);

/// Vulkan's name for a format.
pub fn format_to_vk(format: Format) -> vk::Format {
    match format {
        Format::R8Unorm => vk::Format::R8_UNORM,
        Format::Rg8Unorm => vk::Format::R8G8_UNORM,
        Format::Rgba8Unorm => vk::Format::R8G8B8A8_UNORM,
        Format::Rgba8Srgb => vk::Format::R8G8B8A8_SRGB,
        Format::Bgra8Unorm => vk::Format::B8G8R8A8_UNORM,
        Format::Bgra8Srgb => vk::Format::B8G8R8A8_SRGB,
        Format::R16Unorm => vk::Format::R16_UNORM,
        Format::Rg16Unorm => vk::Format::R16G16_UNORM,
        Format::Rgba16Unorm => vk::Format::R16G16B16A16_UNORM,
        Format::R16Float => vk::Format::R16_SFLOAT,
        Format::Rg16Float => vk::Format::R16G16_SFLOAT,
        Format::Rgba16Float => vk::Format::R16G16B16A16_SFLOAT,
        Format::R32Float => vk::Format::R32_SFLOAT,
        Format::Rg32Float => vk::Format::R32G32_SFLOAT,
        Format::Rgba32Float => vk::Format::R32G32B32A32_SFLOAT,
        Format::R8Uint => vk::Format::R8_UINT,
        Format::Rgba8Uint => vk::Format::R8G8B8A8_UINT,
        Format::R16Uint => vk::Format::R16_UINT,
        Format::R32Uint => vk::Format::R32_UINT,
        Format::Rg32Uint => vk::Format::R32G32_UINT,
        Format::Rgba32Uint => vk::Format::R32G32B32A32_UINT,
        Format::R32Sint => vk::Format::R32_SINT,
        Format::Rgb10A2Unorm => vk::Format::A2B10G10R10_UNORM_PACK32,
        Format::Rg11B10Float => vk::Format::B10G11R11_UFLOAT_PACK32,
        Format::Depth16Unorm => vk::Format::D16_UNORM,
        Format::Depth32Float => vk::Format::D32_SFLOAT,
        Format::Depth24Stencil8 => vk::Format::D24_UNORM_S8_UINT,
        Format::Depth32FloatStencil8 => vk::Format::D32_SFLOAT_S8_UINT,
        // No device supports this, so core refuses a format that is missing here. Clippy and a test find one too.
        _ => vk::Format::UNDEFINED,
    }
}

/// Our name for a Vulkan format, if we have one.
pub fn format_from_vk(format: vk::Format) -> Option<Format> {
    Format::ALL.iter().copied().find(|&ours| format != vk::Format::UNDEFINED && format_to_vk(ours) == format)
}

/// The depth and the stencil format of a pipeline that draws into `depth`.
pub(crate) fn depth_stencil_formats(depth: Option<Format>) -> [vk::Format; 2] {
    [depth, depth.filter(|format| format.has_stencil())].map(|format| format.map(format_to_vk).unwrap_or_default())
}

pub(crate) fn aspects(format: Format) -> vk::ImageAspectFlags {
    match format.encoding() {
        Encoding::Depth => vk::ImageAspectFlags::DEPTH,
        Encoding::DepthStencil => vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL,
        Encoding::Unorm | Encoding::Srgb | Encoding::Float | Encoding::Uint | Encoding::Sint => {
            vk::ImageAspectFlags::COLOR
        }
    }
}

pub(crate) fn sample_count(samples: u8) -> vk::SampleCountFlags {
    vk::SampleCountFlags::from_raw(samples.into())
}

/// The union of the flags whose condition holds.
pub(crate) fn flags_where<F: Default + std::ops::BitOr<Output = F>>(table: impl IntoIterator<Item = (bool, F)>) -> F {
    table.into_iter().filter(|&(holds, _)| holds).fold(F::default(), |all, (_, flag)| all | flag)
}

pub(crate) fn image_usage(usage: Usage, format: Format) -> vk::ImageUsageFlags {
    use vk::ImageUsageFlags as Flags;
    let attachment = if format.is_depth() { Flags::DEPTH_STENCIL_ATTACHMENT } else { Flags::COLOR_ATTACHMENT };
    let table = [
        (Usage::SAMPLED, Flags::SAMPLED),
        (Usage::STORAGE, Flags::STORAGE),
        (Usage::ATTACHMENT, attachment),
        (Usage::COPY_SOURCE, Flags::TRANSFER_SRC),
        (Usage::COPY_DESTINATION, Flags::TRANSFER_DST),
    ];
    flags_where(table.map(|(ours, theirs)| (usage.contains(ours), theirs)))
}

pub(crate) fn buffer_usage(usage: Usage) -> vk::BufferUsageFlags {
    use vk::BufferUsageFlags as Flags;
    let table = [
        (Usage::STORAGE, Flags::STORAGE_BUFFER),
        (Usage::COPY_SOURCE, Flags::TRANSFER_SRC),
        (Usage::COPY_DESTINATION, Flags::TRANSFER_DST),
        (Usage::VERTEX, Flags::VERTEX_BUFFER),
        (Usage::INDEX, Flags::INDEX_BUFFER),
        (Usage::INDIRECT, Flags::INDIRECT_BUFFER),
        (Usage::UNIFORM, Flags::UNIFORM_BUFFER),
    ];
    flags_where(table.map(|(ours, theirs)| (usage.contains(ours), theirs)))
}

pub(crate) fn clear_color(color: ClearColor) -> vk::ClearColorValue {
    match color {
        ClearColor::Float(float32) => vk::ClearColorValue { float32 },
        ClearColor::Uint(uint32) => vk::ClearColorValue { uint32 },
        ClearColor::Sint(int32) => vk::ClearColorValue { int32 },
    }
}

/// Which stored channel a shader gets as each of its own.
pub(crate) fn component_mapping(channels: Channels) -> vk::ComponentMapping {
    use vk::ComponentSwizzle as From;
    let [r, g, b, a] = match channels {
        Channels::Stored => [From::IDENTITY; 4],
        Channels::Opaque => [From::R, From::G, From::B, From::ONE],
        Channels::Luminance => [From::R, From::R, From::R, From::ONE],
        Channels::LuminanceAlpha => [From::R, From::R, From::R, From::G],
        Channels::Alpha => [From::ZERO, From::ZERO, From::ZERO, From::R],
    };
    vk::ComponentMapping { r, g, b, a }
}

pub(crate) fn clear_depth(depth: f32, stencil: u8) -> vk::ClearDepthStencilValue {
    let depth = if depth.is_nan() { 0.0 } else { depth.clamp(0.0, 1.0) };
    vk::ClearDepthStencilValue { depth, stencil: stencil.into() }
}

pub(crate) fn rect(Rect { x, y, width, height }: Rect) -> vk::Rect2D {
    vk::Rect2D { offset: vk::Offset2D { x: x as i32, y: y as i32 }, extent: vk::Extent2D { width, height } }
}

pub(crate) fn extent([width, height, depth]: [u32; 3]) -> vk::Extent3D {
    vk::Extent3D { width, height, depth }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_has_a_vulkan_format_of_its_own() {
        for &format in Format::ALL {
            assert_eq!(format_from_vk(format_to_vk(format)), Some(format));
        }
    }
}
