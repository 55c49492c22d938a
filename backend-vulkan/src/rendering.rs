//! Render passes, draws and dispatches.

use std::sync::Arc;

use ash::vk;
use framewright::backend::{CountedDraws, Launch, Load, Rendering, Slice, View};
use framewright::{IndexFormat, Rect, Result, Shape, Subresources, TargetFormats};
use smallvec::SmallVec;

use crate::format::{clear_color, clear_depth, flags_where, rect, resolve_mode};
use crate::gpu::Gpu;
use crate::resources::Resources;
use crate::texture::ViewShape;

#[inline]
pub(crate) fn begin(
    gpu: &Arc<Gpu>,
    resources: &mut Resources,
    commands: vk::CommandBuffer,
    pass: &Rendering<'_>,
) -> Result<()> {
    let mut attach = |view: View| -> Result<_> {
        let texture = &mut resources.textures[view.texture];
        let range = match texture.desc.shape == Shape::Volume {
            true => Subresources { layer: pass.first_slice, layers: pass.layers, ..view.range },
            false => view.range,
        };
        let kind = if range.layers > 1 { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D };
        let raw = texture.view(gpu, range, ViewShape { kind, format: view.format, ..ViewShape::ATTACHMENT })?;
        Ok(vk::RenderingAttachmentInfo::default().image_view(raw).image_layout(texture.layout(view.layout)))
    };

    let mut colors = SmallVec::<[_; TargetFormats::MAX_COLORS]>::new();
    for (color, &format) in pass.colors.iter().zip(pass.formats.colors()) {
        let mut info = attach(color.view)?.load_op(load_op(color.load)).store_op(store_op(gpu, color.store));
        if let Load::Clear(value) = color.load {
            info.clear_value.color = clear_color(value);
        }
        if let Some(resolve) = color.resolve {
            let target = attach(resolve)?;
            let mode =
                if format.is_integer() { vk::ResolveModeFlags::SAMPLE_ZERO } else { vk::ResolveModeFlags::AVERAGE };
            info =
                info.resolve_mode(mode).resolve_image_view(target.image_view).resolve_image_layout(target.image_layout);
        }
        colors.push(info);
    }

    let mut info = vk::RenderingInfo::default()
        .flags(flags_where([(pass.replays, vk::RenderingFlags::CONTENTS_SECONDARY_COMMAND_BUFFERS)]))
        .render_area(rect(pass.area))
        .layer_count(pass.layers.into())
        .view_mask(pass.formats.view_mask())
        .color_attachments(&colors);
    let (depth_info, stencil_info);
    if let (Some(depth), Some(format)) = (pass.depth, pass.formats.depth()) {
        let depth_stencil = clear_depth(clear_value(depth.depth), clear_value(depth.stencil));
        let mut both = attach(depth.view)?.clear_value(vk::ClearValue { depth_stencil });
        let mut modes = [vk::ResolveModeFlags::NONE; 2];
        if let Some(resolve) = depth.resolve {
            let target = attach(resolve.view)?;
            both = both.resolve_image_view(target.image_view).resolve_image_layout(target.image_layout);
            modes = [resolve.depth, resolve.stencil].map(resolve_mode);
        }
        let half = |is_written: bool, load, mode| match is_written {
            true => both.load_op(load).store_op(store_op(gpu, depth.store)).resolve_mode(mode),
            // Any other store counts as a write, which would race with sampling.
            false => both.load_op(vk::AttachmentLoadOp::LOAD).store_op(vk::AttachmentStoreOp::NONE).resolve_mode(mode),
        };
        depth_info = half(depth.view.layout.writes_depth(), load_op(depth.depth), modes[0]);
        stencil_info = half(depth.view.layout.writes_stencil(), load_op(depth.stencil), modes[1]);
        if format.has_depth() {
            info = info.depth_attachment(&depth_info);
        }
        if format.has_stencil() {
            info = info.stencil_attachment(&stencil_info);
        }
    }
    let mut rates_info;
    if let Some(rates) = pass.shading_rate {
        let image = attach(rates.view)?;
        rates_info = vk::RenderingFragmentShadingRateAttachmentInfoKHR::default()
            .image_view(image.image_view)
            .image_layout(image.image_layout)
            .shading_rate_attachment_texel_size(vk::Extent2D { width: rates.tile[0], height: rates.tile[1] });
        info = info.push_next(&mut rates_info);
    }
    // SAFETY: the command buffer is recording outside a render pass, and core has checked the attachments.
    unsafe { gpu.device.cmd_begin_rendering(commands, &info) };
    Ok(())
}

fn load_op<T>(load: Load<T>) -> vk::AttachmentLoadOp {
    match load {
        Load::Clear(_) => vk::AttachmentLoadOp::CLEAR,
        Load::Keep => vk::AttachmentLoadOp::LOAD,
        Load::Overwrite => vk::AttachmentLoadOp::DONT_CARE,
    }
}

fn clear_value<T: Default>(load: Load<T>) -> T {
    if let Load::Clear(value) = load { value } else { T::default() }
}

/// On NVIDIA's driver 580, discarding an attachment can fault the queue, which then never finishes.
fn store_op(gpu: &Gpu, store: bool) -> vk::AttachmentStoreOp {
    if store || gpu.is_nvidia() { vk::AttachmentStoreOp::STORE } else { vk::AttachmentStoreOp::DONT_CARE }
}

pub(crate) fn set_viewport(gpu: &Gpu, commands: vk::CommandBuffer, viewport: Rect, scissor: Rect) {
    let [x, y, width, height] = [viewport.x, viewport.y, viewport.width, viewport.height].map(|value| value as f32);
    // SAFETY: the command buffer is recording, and core has checked both rectangles against the target.
    unsafe {
        gpu.device.cmd_set_viewport(
            commands,
            0,
            &[vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }],
        );
        gpu.device.cmd_set_scissor(commands, 0, &[rect(scissor)]);
    }
}

pub(crate) fn bind_geometry(
    gpu: &Gpu,
    resources: &Resources,
    commands: vk::CommandBuffer,
    vertices: &[Slice],
    indices: Option<(Slice, IndexFormat)>,
) {
    for (slot, slice) in (0..).zip(vertices) {
        let buffer = resources.buffers[slice.buffer].raw;
        // SAFETY: the command buffer is recording, and core has checked the slice and its usage.
        unsafe { gpu.device.cmd_bind_vertex_buffers(commands, slot, &[buffer], &[slice.offset]) };
    }
    if let Some((slice, format)) = indices {
        let kind = match format {
            IndexFormat::U16 => vk::IndexType::UINT16,
            IndexFormat::U32 => vk::IndexType::UINT32,
        };
        // SAFETY: as above.
        unsafe { gpu.device.cmd_bind_index_buffer(commands, resources.buffers[slice.buffer].raw, slice.offset, kind) };
    }
}

#[inline]
pub(crate) fn launch(gpu: &Gpu, resources: &Resources, commands: vk::CommandBuffer, launch: &Launch) {
    let device = &gpu.device;
    let raw = |slice: &Slice| resources.buffers[slice.buffer].raw;
    // SAFETY: the command buffer is recording, and core has bound all that the pipeline uses and checked the counts.
    unsafe {
        match launch {
            Launch::Draw { vertices, instances } => {
                device.cmd_draw(commands, vertices.len() as u32, *instances, vertices.start, 0);
            }
            Launch::DrawIndexed { indices, base_vertex, instances } => {
                device.cmd_draw_indexed(commands, indices.len() as u32, *instances, indices.start, *base_vertex, 0);
            }
            Launch::DrawIndirect(slice) => {
                for (offset, count, stride) in indirect_runs::<vk::DrawIndirectCommand>(gpu, slice) {
                    device.cmd_draw_indirect(commands, raw(slice), offset, count, stride);
                }
            }
            Launch::DrawIndexedIndirect(slice) => {
                for (offset, count, stride) in indirect_runs::<vk::DrawIndexedIndirectCommand>(gpu, slice) {
                    device.cmd_draw_indexed_indirect(commands, raw(slice), offset, count, stride);
                }
            }
            &Launch::Dispatch([x, y, z]) => device.cmd_dispatch(commands, x, y, z),
            Launch::DispatchIndirect(slice) => device.cmd_dispatch_indirect(commands, raw(slice), slice.offset),
        }
    }
}

pub(crate) fn draw_counted(gpu: &Gpu, resources: &Resources, commands: vk::CommandBuffer, draws: &CountedDraws) {
    let [arguments, count] = [draws.arguments, draws.count].map(|slice| resources.buffers[slice.buffer].raw);
    let draw = if draws.is_indexed {
        ash::Device::cmd_draw_indexed_indirect_count
    } else {
        ash::Device::cmd_draw_indirect_count
    };
    // SAFETY: as in `launch`, and core has checked that the feature is on.
    unsafe {
        draw(
            &gpu.device,
            commands,
            arguments,
            draws.arguments.offset,
            count,
            draws.count.offset,
            draws.most(),
            draws.stride(),
        )
    }
}

/// Cuts a slice of arguments into the runs that one command can take: offset, count and stride.
fn indirect_runs<Arguments>(gpu: &Gpu, slice: &Slice) -> impl Iterator<Item = (u64, u32, u32)> {
    let most = if gpu.features.multi_draw_indirect == vk::TRUE { gpu.limits().max_draw_indirect_count } else { 1 };
    let stride = size_of::<Arguments>() as u64;
    let (start, draws) = (slice.offset, slice.bytes / stride);
    let run = move |first| (start + first * stride, u64::from(most).min(draws - first) as u32, stride as u32);
    (0..draws).step_by(most as usize).map(run)
}
