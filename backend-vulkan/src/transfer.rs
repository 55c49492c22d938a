//! Copies, blits, uploads and clears.

use std::sync::Arc;

use ash::vk;
use framewright::backend::{Slice, Transfer, View};
use framewright::{Access, Filter, Result};

use crate::barrier::show_host;
use crate::format::{clear_color, clear_depth, extent};
use crate::gpu::Gpu;
use crate::resources::Resources;
use crate::ring::Ring;
use crate::sampler::filter;

/// One mip level of an image, as a side of a copy.
struct Level {
    image: vk::Image,
    layout: vk::ImageLayout,
    layers: vk::ImageSubresourceLayers,
    extent: vk::Extent3D,
}

impl Level {
    #[inline]
    fn of(resources: &Resources, view: View) -> Self {
        let texture = &resources.textures[view.texture];
        let layers = vk::ImageSubresourceLayers {
            aspect_mask: texture.aspects,
            mip_level: view.range.mip.into(),
            base_array_layer: view.range.layer.into(),
            layer_count: view.range.layers.into(),
        };
        let extent = extent(texture.desc.extent(view.range.mip));
        Self { image: texture.raw, layout: texture.layout(view.layout), layers, extent }
    }

    fn packed_at(&self, offset: u64) -> [vk::BufferImageCopy; 1] {
        [vk::BufferImageCopy::default().buffer_offset(offset).image_subresource(self.layers).image_extent(self.extent)]
    }

    fn corners(&self, flip: bool) -> [vk::Offset3D; 2] {
        let [x, height, z] = [self.extent.width, self.extent.height, self.extent.depth].map(|length| length as i32);
        let (first, last) = if flip { (height, 0) } else { (0, height) };
        [vk::Offset3D { x: 0, y: first, z: 0 }, vk::Offset3D { x, y: last, z }]
    }
}

#[inline]
pub(crate) fn record(
    gpu: &Arc<Gpu>,
    resources: &Resources,
    uploads: &mut Ring,
    commands: vk::CommandBuffer,
    transfer: &Transfer<'_>,
) -> Result<()> {
    let device = &gpu.device;
    let level = |view| Level::of(resources, view);
    let raw = |slice: Slice| resources.buffers[slice.buffer].raw;
    // SAFETY: the command buffer is recording outside a render pass, and core has checked sizes, formats and usages.
    unsafe {
        match *transfer {
            Transfer::Texture { from, to } => {
                let (from, to) = (level(from), level(to));
                let region =
                    vk::ImageCopy::default().src_subresource(from.layers).dst_subresource(to.layers).extent(to.extent);
                device.cmd_copy_image(commands, from.image, from.layout, to.image, to.layout, &[region]);
            }
            Transfer::Blit { from, to, filter: wanted, flip } => {
                let format = resources.textures[from.texture].desc.format;
                let filter = filter(if format.is_depth() || format.is_integer() { Filter::Nearest } else { wanted });
                let (from, to) = (level(from), level(to));
                let region = vk::ImageBlit {
                    src_subresource: from.layers,
                    src_offsets: from.corners(flip),
                    dst_subresource: to.layers,
                    dst_offsets: to.corners(false),
                };
                device.cmd_blit_image(commands, from.image, from.layout, to.image, to.layout, &[region], filter);
            }
            Transfer::Buffer { from, to } => {
                let region = vk::BufferCopy { src_offset: from.offset, dst_offset: to.offset, size: to.bytes };
                device.cmd_copy_buffer(commands, raw(from), raw(to), &[region]);
            }
            Transfer::BufferToTexture(from, to) => {
                let to = level(to);
                device.cmd_copy_buffer_to_image(commands, raw(from), to.image, to.layout, &to.packed_at(from.offset));
            }
            Transfer::TextureToBuffer(from, to) => {
                let from = level(from);
                device.cmd_copy_image_to_buffer(commands, from.image, from.layout, raw(to), &from.packed_at(to.offset));
            }
            Transfer::UploadTexture(bytes, to) => {
                let (from, to) = (uploads.push(gpu, bytes)?, level(to));
                device.cmd_copy_buffer_to_image(commands, from.buffer, to.image, to.layout, &to.packed_at(from.offset));
            }
            Transfer::UploadBuffer(bytes, to) => {
                let from = uploads.push(gpu, bytes)?;
                let region = vk::BufferCopy { src_offset: from.offset, dst_offset: to.offset, size: from.range };
                device.cmd_copy_buffer(commands, from.buffer, raw(to), &[region]);
            }
            Transfer::ClearTexture(view, value) => {
                let texture = &resources.textures[view.texture];
                let (format, layout, ranges) =
                    (texture.desc.format, texture.layout(view.layout), [texture.range(view.range)]);
                if format.is_depth() {
                    let (depth, stencil) = value.depth_stencil();
                    let value = clear_depth(depth, stencil);
                    device.cmd_clear_depth_stencil_image(commands, texture.raw, layout, &value, &ranges);
                } else {
                    device.cmd_clear_color_image(commands, texture.raw, layout, &clear_color(value), &ranges);
                }
            }
            Transfer::FillBuffer(to, word) => device.cmd_fill_buffer(commands, raw(to), to.offset, to.bytes, word),
        }
    }
    if let Transfer::Buffer { to, .. } | Transfer::TextureToBuffer(_, to) = *transfer
        && resources.buffers[to.buffer].is_readback
    {
        show_host(gpu, commands, Access::COPY_WRITE);
    }
    Ok(())
}
