//! Turns a command, with the state that is bound, into the accesses that it makes.

use std::collections::BTreeMap;
use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Does, Handle, PipelineStageFlags2 as Stage};

use super::State;
use super::entry::{array, optional};
use super::resources::{Buffer, Image, View, texel_bytes};
use super::spirv::ShaderUse;
use crate::checker::{Access, Command, Effect, Region, ResourceId, is_write};

#[derive(Default)]
pub struct Pipeline {
    pub uses: Vec<(Stage, ShaderUse)>,
    pub vertex_slots: Vec<u32>,
    pub writes_depth: bool,
}

#[derive(Clone, Copy)]
pub enum Descriptor {
    Image(vk::DescriptorType, vk::DescriptorImageInfo),
    Buffer(vk::DescriptorType, vk::DescriptorBufferInfo),
}

#[derive(Default)]
pub struct BindPoint {
    pub pipeline: Option<Arc<Pipeline>>,
    pub descriptors: BTreeMap<u32, Descriptor>,
}

#[derive(Default)]
pub struct Bound {
    /// Graphics, then compute.
    pub points: [BindPoint; 2],
    pub vertices: BTreeMap<u32, (vk::Buffer, u64)>,
    /// With the size of an index.
    pub indices: Option<(vk::Buffer, u64, u64)>,
    pub has_viewport: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Initial,
    Recording,
    Executable,
    Submitted,
}

pub struct Rendering {
    pub stores: Vec<Access>,
    pub has_fixed_depth: bool,
    pub takes_secondaries: bool,
}

#[derive(Default)]
pub struct CommandBuffer {
    pub family: u32,
    pub phase: Phase,
    pub commands: Vec<(Option<Arc<str>>, Command)>,
    /// The objects that must outlive its execution.
    pub needs: Vec<u64>,
    pub bound: Bound,
    pub labels: Vec<Arc<str>>,
    pub rendering: Option<Rendering>,
    /// Whether it is a secondary one that runs within a render pass.
    pub continues_rendering: bool,
}

/// A command buffer, taken out of the driver's state for the length of one command.
pub struct Recorder<'a> {
    pub state: &'a mut State,
    pub buffer: &'a mut CommandBuffer,
}

impl State {
    pub(super) fn record(&mut self, handle: vk::CommandBuffer, command: impl FnOnce(&mut Recorder<'_>)) {
        let mut buffer = std::mem::take(&mut **self.objects.get::<Box<CommandBuffer>>(handle));
        self.require(buffer.phase == Phase::Recording, "a command goes to a buffer that is not recording");
        command(&mut Recorder { state: self, buffer: &mut buffer });
        **self.objects.get::<Box<CommandBuffer>>(handle) = buffer;
    }
}

fn effect_of(kind: Does) -> Effect {
    if is_write(kind) { Effect::Fills } else { Effect::Needs }
}

/// The usage that an access needs, and the layouts other than `GENERAL` that it can be made in.
fn image_rules(kind: Does) -> (vk::ImageUsageFlags, &'static [vk::ImageLayout]) {
    use vk::{ImageLayout as In, ImageUsageFlags as For};
    match kind {
        Does::SHADER_SAMPLED_READ => {
            (For::SAMPLED, &[In::SHADER_READ_ONLY_OPTIMAL, In::DEPTH_STENCIL_READ_ONLY_OPTIMAL])
        }
        Does::TRANSFER_READ => (For::TRANSFER_SRC, &[In::TRANSFER_SRC_OPTIMAL]),
        Does::TRANSFER_WRITE => (For::TRANSFER_DST, &[In::TRANSFER_DST_OPTIMAL]),
        Does::COLOR_ATTACHMENT_READ | Does::COLOR_ATTACHMENT_WRITE => {
            (For::COLOR_ATTACHMENT, &[In::COLOR_ATTACHMENT_OPTIMAL])
        }
        Does::DEPTH_STENCIL_ATTACHMENT_WRITE => {
            (For::DEPTH_STENCIL_ATTACHMENT, &[In::DEPTH_STENCIL_ATTACHMENT_OPTIMAL])
        }
        Does::DEPTH_STENCIL_ATTACHMENT_READ => (
            For::DEPTH_STENCIL_ATTACHMENT,
            &[In::DEPTH_STENCIL_ATTACHMENT_OPTIMAL, In::DEPTH_STENCIL_READ_ONLY_OPTIMAL],
        ),
        _ => (For::STORAGE, &[]),
    }
}

fn buffer_usage(kind: Does) -> vk::BufferUsageFlags {
    use vk::BufferUsageFlags as For;
    match kind {
        Does::UNIFORM_READ => For::UNIFORM_BUFFER,
        Does::TRANSFER_READ => For::TRANSFER_SRC,
        Does::TRANSFER_WRITE => For::TRANSFER_DST,
        Does::VERTEX_ATTRIBUTE_READ => For::VERTEX_BUFFER,
        Does::INDEX_READ => For::INDEX_BUFFER,
        Does::INDIRECT_COMMAND_READ => For::INDIRECT_BUFFER,
        _ => For::STORAGE_BUFFER,
    }
}

impl Recorder<'_> {
    pub fn push(&mut self, command: Command) {
        self.buffer.commands.push((self.buffer.labels.last().cloned(), command));
    }

    pub fn is_rendering(&self) -> bool {
        self.buffer.rendering.is_some() || self.buffer.continues_rendering
    }

    pub fn transfer(&mut self, accesses: Vec<Access>) {
        self.state.require(!self.is_rendering(), "a transfer is within a render pass");
        self.push(Command::Action(accesses));
    }

    pub fn image(
        &mut self,
        handle: vk::Image,
        region: Region,
        layout: vk::ImageLayout,
        stage: Stage,
        kind: Does,
    ) -> Access {
        let &mut Image { usage, memory, .. } = self.state.objects.get(handle);
        let (needed, layouts) = image_rules(kind);
        self.state.require(usage.contains(needed), "an image lacks a usage");
        self.state.require(layout == vk::ImageLayout::GENERAL || layouts.contains(&layout), "a layout forbids its use");
        self.buffer.needs.extend([handle.as_raw(), memory.as_raw()]);
        Access {
            resource: ResourceId(handle.as_raw()),
            region,
            stage,
            kind,
            layout: Some(layout),
            effect: effect_of(kind),
        }
    }

    /// One side of a copy or blit.
    pub fn level(
        &mut self,
        image: vk::Image,
        level: vk::ImageSubresourceLayers,
        layout: vk::ImageLayout,
        stage: Stage,
        kind: Does,
    ) -> Access {
        let layers = level.base_array_layer.into()..(level.base_array_layer + level.layer_count).into();
        let region = Region { aspects: level.aspect_mask, mips: level.mip_level..level.mip_level + 1, span: layers };
        self.image(image, region, layout, stage, kind)
    }

    fn view(&mut self, view: vk::ImageView, layout: vk::ImageLayout, stage: Stage, kind: Does) -> Access {
        let View { image, region } = self.state.objects.get::<View>(view).clone();
        self.buffer.needs.push(view.as_raw());
        self.image(image, region, layout, stage, kind)
    }

    pub fn bytes(&mut self, handle: vk::Buffer, offset: u64, length: u64, stage: Stage, kind: Does) -> Access {
        let &mut Buffer { size, usage, memory, .. } = self.state.objects.get(handle);
        let length = if length == vk::WHOLE_SIZE { size.saturating_sub(offset) } else { length };
        self.state.require(usage.contains(buffer_usage(kind)), "a buffer lacks a usage");
        self.state.require(length > 0 && offset + length <= size, "a range is empty, or reaches past its buffer");
        self.buffer.needs.extend([handle.as_raw(), memory.as_raw()]);
        let region = Region::bytes(offset.min(size), length.min(size.saturating_sub(offset)));
        Access { resource: ResourceId(handle.as_raw()), region, stage, kind, layout: None, effect: effect_of(kind) }
    }

    /// The buffer's side of a copy to or from `image`.
    pub fn texels(&mut self, buffer: vk::Buffer, image: vk::Image, copy: &vk::BufferImageCopy, kind: Does) -> Access {
        let vk::Extent3D { width, height, depth } = copy.image_extent;
        let count = u64::from(width * height * depth * copy.image_subresource.layer_count);
        let length = count * texel_bytes(self.state.objects.get::<Image>(image).format);
        self.bytes(buffer, copy.buffer_offset, length, Stage::COPY, kind)
    }

    pub fn arguments(&mut self, buffer: vk::Buffer, offset: u64, length: u64) -> Access {
        self.bytes(buffer, offset, length, Stage::DRAW_INDIRECT, Does::INDIRECT_COMMAND_READ)
    }

    /// `None` reads all that is bound.
    pub fn indices(&mut self, range: Option<std::ops::Range<u32>>) -> Access {
        let (buffer, start, size) = self.buffer.bound.indices.expect("an indexed draw has an index buffer");
        let (offset, length) =
            range.map_or((0, vk::WHOLE_SIZE), |it| (u64::from(it.start) * size, it.len() as u64 * size));
        self.bytes(buffer, start + offset, length, Stage::INDEX_INPUT, Does::INDEX_READ)
    }

    pub fn draw(&mut self, mut accesses: Vec<Access>) {
        let is_inline = self.buffer.rendering.as_ref().is_none_or(|rendering| !rendering.takes_secondaries);
        self.state.require(self.is_rendering() && is_inline, "a draw is outside a render pass that takes it");
        self.state.require(self.buffer.bound.has_viewport, "a draw has no viewport");
        let Some(pipeline) = self.descriptors(vk::PipelineBindPoint::GRAPHICS, &mut accesses) else { return };
        let has_fixed_depth = self.buffer.rendering.as_ref().is_some_and(|rendering| rendering.has_fixed_depth);
        self.state.require(!(has_fixed_depth && pipeline.writes_depth), "a draw writes read-only depth");
        for slot in &pipeline.vertex_slots {
            let Some(&(buffer, offset)) = self.buffer.bound.vertices.get(slot) else {
                return self.state.require(false, "a draw lacks a vertex buffer");
            };
            let stage = Stage::VERTEX_ATTRIBUTE_INPUT;
            accesses.insert(0, self.bytes(buffer, offset, vk::WHOLE_SIZE, stage, Does::VERTEX_ATTRIBUTE_READ));
        }
        self.push(Command::Action(accesses));
    }

    pub fn dispatch(&mut self, mut accesses: Vec<Access>) {
        self.state.require(!self.is_rendering(), "a dispatch is within a render pass");
        self.descriptors(vk::PipelineBindPoint::COMPUTE, &mut accesses);
        self.push(Command::Action(accesses));
    }

    /// Adds the accesses of the bound shaders, with reads first, and gives the pipeline.
    fn descriptors(&mut self, point: vk::PipelineBindPoint, accesses: &mut Vec<Access>) -> Option<Arc<Pipeline>> {
        let point = point.as_raw() as usize;
        let pipeline = self.buffer.bound.points[point].pipeline.clone();
        self.state.require(pipeline.is_some(), "no pipeline is bound");
        for &(stage, usage) in &pipeline.as_ref()?.uses {
            let descriptor = self.buffer.bound.points[point].descriptors.get(&usage.binding).copied();
            self.state.require(descriptor.is_some(), "a shader uses a descriptor that was not pushed");
            let descriptor @ (Descriptor::Image(kind, _) | Descriptor::Buffer(kind, _)) = descriptor?;
            let kinds = match kind {
                vk::DescriptorType::COMBINED_IMAGE_SAMPLER => [Some(Does::SHADER_SAMPLED_READ), None],
                vk::DescriptorType::UNIFORM_BUFFER => [Some(Does::UNIFORM_READ), None],
                _ => [
                    usage.may_read.then_some(Does::SHADER_STORAGE_READ),
                    usage.may_write.then_some(Does::SHADER_STORAGE_WRITE),
                ],
            };
            accesses.extend(kinds.into_iter().flatten().map(|kind| match descriptor {
                Descriptor::Image(_, info) => self.view(info.image_view, info.image_layout, stage, kind),
                Descriptor::Buffer(_, info) => self.bytes(info.buffer, info.offset, info.range, stage, kind),
            }));
        }
        accesses.sort_by_key(|access| is_write(access.kind));
        pipeline
    }

    pub fn begin_rendering(&mut self, info: &vk::RenderingInfo<'_>) {
        use vk::ImageAspectFlags as Aspect;
        self.state.require(!self.is_rendering(), "a render pass begins within another");
        self.state.counts.render_passes += 1;
        let colors = array(info.p_color_attachments, info.color_attachment_count).iter().map(|it| (it, Aspect::COLOR));
        let depth = optional(info.p_depth_attachment);
        let stencil = optional(info.p_stencil_attachment).map(|it| (it, Aspect::STENCIL));
        let (mut loads, mut stores) = (Vec::new(), Vec::new());
        for (attachment, aspect) in colors.chain(depth.map(|it| (it, Aspect::DEPTH))).chain(stencil) {
            self.attach(attachment, aspect, info.render_area, &mut loads, &mut stores);
        }
        self.push(Command::BeginRendering(loads));
        self.buffer.rendering = Some(Rendering {
            stores,
            has_fixed_depth: depth
                .is_some_and(|it| it.image_layout == vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL),
            takes_secondaries: info.flags.contains(vk::RenderingFlags::CONTENTS_SECONDARY_COMMAND_BUFFERS),
        });
    }

    /// Draws touch an attachment between its load and its store, in rasterization order, so those two stand for all.
    fn attach(
        &mut self,
        attachment: &vk::RenderingAttachmentInfo<'_>,
        aspect: vk::ImageAspectFlags,
        area: vk::Rect2D,
        loads: &mut Vec<Access>,
        stores: &mut Vec<Access>,
    ) {
        let ([first, last], read, write) = match aspect {
            vk::ImageAspectFlags::COLOR => {
                ([Stage::COLOR_ATTACHMENT_OUTPUT; 2], Does::COLOR_ATTACHMENT_READ, Does::COLOR_ATTACHMENT_WRITE)
            }
            _ => (
                [Stage::EARLY_FRAGMENT_TESTS, Stage::LATE_FRAGMENT_TESTS],
                Does::DEPTH_STENCIL_ATTACHMENT_READ,
                Does::DEPTH_STENCIL_ATTACHMENT_WRITE,
            ),
        };
        let (view, layout) = (attachment.image_view, attachment.image_layout);
        let fills = self.coverage(view, area);
        self.state.counts.clearing_loads += usize::from(attachment.load_op == vk::AttachmentLoadOp::CLEAR);
        self.state.counts.discarding_stores += usize::from(attachment.store_op == vk::AttachmentStoreOp::DONT_CARE);
        let mut touch = |view, layout, stage, kind, effect| {
            let access = self.view(view, layout, stage, kind);
            Access { region: Region { aspects: aspect, ..access.region }, effect, ..access }
        };
        loads.push(match attachment.load_op {
            vk::AttachmentLoadOp::LOAD => touch(view, layout, first, read, Effect::Needs),
            _ => touch(view, layout, first, write, fills),
        });
        if attachment.resolve_mode != vk::ResolveModeFlags::NONE {
            let (stage, kind) = (Stage::COLOR_ATTACHMENT_OUTPUT, Does::COLOR_ATTACHMENT_WRITE);
            stores.push(touch(attachment.resolve_image_view, attachment.resolve_image_layout, stage, kind, fills));
        }
        stores.push(match attachment.store_op {
            vk::AttachmentStoreOp::STORE => touch(view, layout, last, write, Effect::Keeps),
            vk::AttachmentStoreOp::DONT_CARE => touch(view, layout, last, write, Effect::Spoils),
            _ => touch(view, layout, last, read, Effect::Keeps),
        });
    }

    fn coverage(&mut self, view: vk::ImageView, area: vk::Rect2D) -> Effect {
        let View { image, region } = self.state.objects.get::<View>(view).clone();
        let extent = self.state.objects.get::<Image>(image).extent;
        let [width, height] = [extent.width, extent.height].map(|length| (length >> region.mips.start).max(1));
        let fits =
            area.offset.x as u32 + area.extent.width <= width && area.offset.y as u32 + area.extent.height <= height;
        self.state.require(fits, "a render area reaches past an attachment");
        if area.extent == (vk::Extent2D { width, height }) { Effect::Fills } else { Effect::Patches }
    }
}
