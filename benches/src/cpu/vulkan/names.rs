//! A workload's terms in Vulkan's.

use framewright::{Layout, Subresources, TextureDesc, Usage};
use framewright_vulkan::ash::vk::{self, BufferUsageFlags as Buffer, ImageUsageFlags as Image};
use framewright_vulkan::format_to_vk;

use crate::cpu::workload::Part;

/// What every buffer is made for.
pub const BUFFER_USAGE: Buffer = Buffer::from_raw(
    Buffer::TRANSFER_DST.as_raw()
        | Buffer::VERTEX_BUFFER.as_raw()
        | Buffer::INDEX_BUFFER.as_raw()
        | Buffer::UNIFORM_BUFFER.as_raw(),
);

/// The first layer of the first level.
pub const FIRST_LAYER: vk::ImageSubresourceLayers = vk::ImageSubresourceLayers {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    mip_level: 0,
    base_array_layer: 0,
    layer_count: 1,
};

/// How to make one of a script's images.
pub fn image_info(desc: TextureDesc, usage: Usage) -> vk::ImageCreateInfo<'static> {
    let usages = [
        (Usage::SAMPLED, Image::SAMPLED),
        (Usage::STORAGE, Image::STORAGE),
        (
            Usage::ATTACHMENT,
            if desc.format.is_depth() { Image::DEPTH_STENCIL_ATTACHMENT } else { Image::COLOR_ATTACHMENT },
        ),
        (Usage::COPY_SOURCE, Image::TRANSFER_SRC),
        (Usage::COPY_DESTINATION, Image::TRANSFER_DST),
    ];
    vk::ImageCreateInfo::default()
        .image_type(vk::ImageType::TYPE_2D)
        .format(format_to_vk(desc.format))
        .extent(extent([desc.width, desc.height]).into())
        .mip_levels(desc.mips.into())
        .array_layers(desc.layers)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(usages.into_iter().filter(|it| usage.contains(it.0)).fold(Image::empty(), |all, it| all | it.1))
}

#[inline]
pub fn extent([width, height]: [u32; 2]) -> vk::Extent2D {
    vk::Extent2D { width, height }
}

pub fn range(desc: TextureDesc, range: Subresources) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange {
        aspect_mask: if desc.format.is_depth() { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR },
        base_mip_level: range.mip.into(),
        level_count: range.mips.into(),
        base_array_layer: range.layer.into(),
        layer_count: range.layers.into(),
    }
}

pub fn layout(part: Part, layout: Layout) -> vk::ImageLayout {
    match layout {
        Layout::ReadOnly => vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        Layout::Attachment if part.whole.format.is_depth() => vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        Layout::Attachment => vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
        Layout::CopySource => vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
        Layout::CopyDestination => vk::ImageLayout::TRANSFER_DST_OPTIMAL,
        _ => vk::ImageLayout::GENERAL,
    }
}
