//! Formats, usages and rectangles in Vulkan's terms.

use ash::vk;
use framewright::backend::ClearColor;
use framewright::{Channels, Encoding, Format, Rect, ResolveMode, Usage};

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
        Format::R8Snorm => vk::Format::R8_SNORM,
        Format::Rg8Snorm => vk::Format::R8G8_SNORM,
        Format::Rgba8Snorm => vk::Format::R8G8B8A8_SNORM,
        Format::R16Snorm => vk::Format::R16_SNORM,
        Format::Rg16Snorm => vk::Format::R16G16_SNORM,
        Format::Rgba16Snorm => vk::Format::R16G16B16A16_SNORM,
        Format::Rg8Uint => vk::Format::R8G8_UINT,
        Format::Rg16Uint => vk::Format::R16G16_UINT,
        Format::Rgba16Uint => vk::Format::R16G16B16A16_UINT,
        Format::R8Sint => vk::Format::R8_SINT,
        Format::Rg8Sint => vk::Format::R8G8_SINT,
        Format::Rgba8Sint => vk::Format::R8G8B8A8_SINT,
        Format::R16Sint => vk::Format::R16_SINT,
        Format::Rg16Sint => vk::Format::R16G16_SINT,
        Format::Rgba16Sint => vk::Format::R16G16B16A16_SINT,
        Format::Rg32Sint => vk::Format::R32G32_SINT,
        Format::Rgba32Sint => vk::Format::R32G32B32A32_SINT,
        Format::Rgb10A2Uint => vk::Format::A2B10G10R10_UINT_PACK32,
        Format::Bgr10A2Unorm => vk::Format::A2R10G10B10_UNORM_PACK32,
        Format::B5G6R5Unorm => vk::Format::R5G6B5_UNORM_PACK16,
        Format::Bgr5A1Unorm => vk::Format::A1R5G5B5_UNORM_PACK16,
        Format::Abgr4Unorm => vk::Format::R4G4B4A4_UNORM_PACK16,
        Format::Rgb9E5Float => vk::Format::E5B9G9R9_UFLOAT_PACK32,
        Format::Stencil8 => vk::Format::S8_UINT,
        Format::Bc1Unorm => vk::Format::BC1_RGBA_UNORM_BLOCK,
        Format::Bc1Srgb => vk::Format::BC1_RGBA_SRGB_BLOCK,
        Format::Bc2Unorm => vk::Format::BC2_UNORM_BLOCK,
        Format::Bc2Srgb => vk::Format::BC2_SRGB_BLOCK,
        Format::Bc3Unorm => vk::Format::BC3_UNORM_BLOCK,
        Format::Bc3Srgb => vk::Format::BC3_SRGB_BLOCK,
        Format::Bc4Unorm => vk::Format::BC4_UNORM_BLOCK,
        Format::Bc4Snorm => vk::Format::BC4_SNORM_BLOCK,
        Format::Bc5Unorm => vk::Format::BC5_UNORM_BLOCK,
        Format::Bc5Snorm => vk::Format::BC5_SNORM_BLOCK,
        Format::Bc6hUfloat => vk::Format::BC6H_UFLOAT_BLOCK,
        Format::Bc6hFloat => vk::Format::BC6H_SFLOAT_BLOCK,
        Format::Bc7Unorm => vk::Format::BC7_UNORM_BLOCK,
        Format::Bc7Srgb => vk::Format::BC7_SRGB_BLOCK,
        Format::Etc2Rgb8Unorm => vk::Format::ETC2_R8G8B8_UNORM_BLOCK,
        Format::Etc2Rgb8Srgb => vk::Format::ETC2_R8G8B8_SRGB_BLOCK,
        Format::Etc2Rgb8A1Unorm => vk::Format::ETC2_R8G8B8A1_UNORM_BLOCK,
        Format::Etc2Rgb8A1Srgb => vk::Format::ETC2_R8G8B8A1_SRGB_BLOCK,
        Format::Etc2Rgba8Unorm => vk::Format::ETC2_R8G8B8A8_UNORM_BLOCK,
        Format::Etc2Rgba8Srgb => vk::Format::ETC2_R8G8B8A8_SRGB_BLOCK,
        Format::EacR11Unorm => vk::Format::EAC_R11_UNORM_BLOCK,
        Format::EacR11Snorm => vk::Format::EAC_R11_SNORM_BLOCK,
        Format::EacRg11Unorm => vk::Format::EAC_R11G11_UNORM_BLOCK,
        Format::EacRg11Snorm => vk::Format::EAC_R11G11_SNORM_BLOCK,
        Format::Astc4x4Unorm => vk::Format::ASTC_4X4_UNORM_BLOCK,
        Format::Astc4x4Srgb => vk::Format::ASTC_4X4_SRGB_BLOCK,
        Format::Astc5x4Unorm => vk::Format::ASTC_5X4_UNORM_BLOCK,
        Format::Astc5x4Srgb => vk::Format::ASTC_5X4_SRGB_BLOCK,
        Format::Astc5x5Unorm => vk::Format::ASTC_5X5_UNORM_BLOCK,
        Format::Astc5x5Srgb => vk::Format::ASTC_5X5_SRGB_BLOCK,
        Format::Astc6x5Unorm => vk::Format::ASTC_6X5_UNORM_BLOCK,
        Format::Astc6x5Srgb => vk::Format::ASTC_6X5_SRGB_BLOCK,
        Format::Astc6x6Unorm => vk::Format::ASTC_6X6_UNORM_BLOCK,
        Format::Astc6x6Srgb => vk::Format::ASTC_6X6_SRGB_BLOCK,
        Format::Astc8x5Unorm => vk::Format::ASTC_8X5_UNORM_BLOCK,
        Format::Astc8x5Srgb => vk::Format::ASTC_8X5_SRGB_BLOCK,
        Format::Astc8x6Unorm => vk::Format::ASTC_8X6_UNORM_BLOCK,
        Format::Astc8x6Srgb => vk::Format::ASTC_8X6_SRGB_BLOCK,
        Format::Astc8x8Unorm => vk::Format::ASTC_8X8_UNORM_BLOCK,
        Format::Astc8x8Srgb => vk::Format::ASTC_8X8_SRGB_BLOCK,
        Format::Astc10x5Unorm => vk::Format::ASTC_10X5_UNORM_BLOCK,
        Format::Astc10x5Srgb => vk::Format::ASTC_10X5_SRGB_BLOCK,
        Format::Astc10x6Unorm => vk::Format::ASTC_10X6_UNORM_BLOCK,
        Format::Astc10x6Srgb => vk::Format::ASTC_10X6_SRGB_BLOCK,
        Format::Astc10x8Unorm => vk::Format::ASTC_10X8_UNORM_BLOCK,
        Format::Astc10x8Srgb => vk::Format::ASTC_10X8_SRGB_BLOCK,
        Format::Astc10x10Unorm => vk::Format::ASTC_10X10_UNORM_BLOCK,
        Format::Astc10x10Srgb => vk::Format::ASTC_10X10_SRGB_BLOCK,
        Format::Astc12x10Unorm => vk::Format::ASTC_12X10_UNORM_BLOCK,
        Format::Astc12x10Srgb => vk::Format::ASTC_12X10_SRGB_BLOCK,
        Format::Astc12x12Unorm => vk::Format::ASTC_12X12_UNORM_BLOCK,
        Format::Astc12x12Srgb => vk::Format::ASTC_12X12_SRGB_BLOCK,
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
    [depth.filter(|format| format.has_depth()), depth.filter(|format| format.has_stencil())]
        .map(|format| format.map(format_to_vk).unwrap_or_default())
}

pub(crate) fn aspects(format: Format) -> vk::ImageAspectFlags {
    match format.encoding() {
        Encoding::Depth => vk::ImageAspectFlags::DEPTH,
        Encoding::DepthStencil => vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL,
        Encoding::Stencil => vk::ImageAspectFlags::STENCIL,
        Encoding::Unorm | Encoding::Snorm | Encoding::Srgb | Encoding::Float | Encoding::Uint | Encoding::Sint => {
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
        (Usage::SHADING_RATE, Flags::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR),
    ];
    flags_where(table.map(|(ours, theirs)| (usage.contains(ours), theirs))) | Flags::from_raw(usage.native_bits())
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
        (Usage::ADDRESS, Flags::SHADER_DEVICE_ADDRESS),
        (Usage::STRUCTURE, Flags::ACCELERATION_STRUCTURE_STORAGE_KHR),
        (Usage::BUILD_INPUT, Flags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR),
        (Usage::BUILD_SCRATCH, Flags::STORAGE_BUFFER),
        (Usage::BINDING_TABLE, Flags::SHADER_BINDING_TABLE_KHR),
        (Usage::CONDITION, Flags::CONDITIONAL_RENDERING_EXT),
    ];
    flags_where(table.map(|(ours, theirs)| (usage.contains(ours), theirs))) | Flags::from_raw(usage.native_bits())
}

/// A usage that has a buffer made with these flags. They reach the driver unchecked.
pub fn native_buffer_usage(flags: vk::BufferUsageFlags) -> Usage {
    Usage::native(flags.as_raw())
}

/// A usage that has an image made with these flags. They reach the driver unchecked.
pub fn native_image_usage(flags: vk::ImageUsageFlags) -> Usage {
    Usage::native(flags.as_raw())
}

pub(crate) fn resolve_mode(mode: ResolveMode) -> vk::ResolveModeFlags {
    match mode {
        ResolveMode::First => vk::ResolveModeFlags::SAMPLE_ZERO,
        ResolveMode::Average => vk::ResolveModeFlags::AVERAGE,
        ResolveMode::Min => vk::ResolveModeFlags::MIN,
        ResolveMode::Max => vk::ResolveModeFlags::MAX,
    }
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
