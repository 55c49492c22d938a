//! Turns a command, with the state that is bound, into the accesses that it makes.

use std::collections::BTreeMap;
use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Does, Handle, PipelineStageFlags2 as Stage};

use super::State;
use super::rendering::Rendering;
use super::resources::{Buffer, Image, View, packed_bytes};
use super::spirv::ShaderUse;
use crate::checker::{Access, Command, Effect, Region, ResourceId, is_write};

#[derive(Default)]
pub struct Pipeline {
    pub uses: Vec<(Stage, ShaderUse)>,
    pub vertex_slots: Vec<u32>,
    pub writes_depth: bool,
    pub view_mask: u32,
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
    /// That of the render pass which is open, or which it continues.
    pub view_mask: u32,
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

/// What a layout means for one aspect, as the layout that would mean the same for both depth and stencil.
pub fn layout_of(aspect: vk::ImageAspectFlags, layout: vk::ImageLayout) -> vk::ImageLayout {
    use vk::ImageLayout as In;
    let written = match layout {
        In::DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL => vk::ImageAspectFlags::STENCIL,
        In::DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL => vk::ImageAspectFlags::DEPTH,
        _ => return layout,
    };
    if aspect == written { In::DEPTH_STENCIL_ATTACHMENT_OPTIMAL } else { In::DEPTH_STENCIL_READ_ONLY_OPTIMAL }
}

/// The usage that an access needs, and the layouts other than `GENERAL` that it can be made in.
fn image_rules(kind: Does, aspect: vk::ImageAspectFlags) -> (vk::ImageUsageFlags, &'static [vk::ImageLayout]) {
    use vk::{ImageLayout as In, ImageUsageFlags as For};
    match kind {
        Does::SHADER_SAMPLED_READ => {
            (For::SAMPLED, &[In::SHADER_READ_ONLY_OPTIMAL, In::DEPTH_STENCIL_READ_ONLY_OPTIMAL])
        }
        Does::TRANSFER_READ => (For::TRANSFER_SRC, &[In::TRANSFER_SRC_OPTIMAL]),
        Does::TRANSFER_WRITE => (For::TRANSFER_DST, &[In::TRANSFER_DST_OPTIMAL]),
        Does::COLOR_ATTACHMENT_READ | Does::COLOR_ATTACHMENT_WRITE if aspect == vk::ImageAspectFlags::COLOR => {
            (For::COLOR_ATTACHMENT, &[In::COLOR_ATTACHMENT_OPTIMAL])
        }
        // A resolve of depth or stencil makes the accesses of a colour attachment.
        Does::DEPTH_STENCIL_ATTACHMENT_WRITE | Does::COLOR_ATTACHMENT_WRITE => {
            (For::DEPTH_STENCIL_ATTACHMENT, &[In::DEPTH_STENCIL_ATTACHMENT_OPTIMAL])
        }
        Does::DEPTH_STENCIL_ATTACHMENT_READ | Does::COLOR_ATTACHMENT_READ => (
            For::DEPTH_STENCIL_ATTACHMENT,
            &[In::DEPTH_STENCIL_ATTACHMENT_OPTIMAL, In::DEPTH_STENCIL_READ_ONLY_OPTIMAL],
        ),
        Does::FRAGMENT_SHADING_RATE_ATTACHMENT_READ_KHR => {
            (For::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR, &[In::FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR])
        }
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

    /// An access that names the image itself.
    pub fn image(
        &mut self,
        handle: vk::Image,
        region: Region,
        layout: vk::ImageLayout,
        stage: Stage,
        kind: Does,
    ) -> Access {
        let region = self.state.objects.get::<Image>(handle).reach(region);
        self.region(handle, region, layout, stage, kind)
    }

    pub fn region(
        &mut self,
        handle: vk::Image,
        region: Region,
        layout: vk::ImageLayout,
        stage: Stage,
        kind: Does,
    ) -> Access {
        let &mut Image { usage, memory, .. } = self.state.objects.get(handle);
        let (needed, layouts) = image_rules(kind, region.aspects);
        self.state.require(usage.contains(needed), "an image lacks a usage");
        let is_allowed = layout == vk::ImageLayout::GENERAL || layouts.contains(&layout_of(region.aspects, layout));
        self.state.require(is_allowed, "a layout forbids its use");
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

    /// A shader's access.
    pub fn view(&mut self, view: vk::ImageView, layout: vk::ImageLayout, stage: Stage, kind: Does) -> Access {
        let View { image, region, is_of_slices, .. } = self.state.objects.get::<View>(view).clone();
        self.state.require(!is_of_slices, "a shader is given slices of a volume");
        self.state.require(region.aspects.as_raw().is_power_of_two(), "a shader is given both depth and stencil");
        self.buffer.needs.push(view.as_raw());
        self.region(image, region, layout, stage, kind)
    }

    pub fn bytes(&mut self, handle: vk::Buffer, offset: u64, length: u64, stage: Stage, kind: Does) -> Access {
        self.require_usage(handle, buffer_usage(kind));
        self.range(handle, offset, length, stage, kind)
    }

    pub fn require_usage(&mut self, handle: vk::Buffer, needed: vk::BufferUsageFlags) {
        let usage = self.state.objects.get::<Buffer>(handle).usage;
        self.state.require(usage.contains(needed), "a buffer lacks a usage");
    }

    pub fn range(&mut self, handle: vk::Buffer, offset: u64, length: u64, stage: Stage, kind: Does) -> Access {
        let &mut Buffer { size, memory, .. } = self.state.objects.get(handle);
        let length = if length == vk::WHOLE_SIZE { size.saturating_sub(offset) } else { length };
        self.state.require(length > 0 && offset + length <= size, "a range is empty, or reaches past its buffer");
        self.buffer.needs.extend([handle.as_raw(), memory.as_raw()]);
        let region = Region::bytes(offset.min(size), length.min(size.saturating_sub(offset)));
        Access { resource: ResourceId(handle.as_raw()), region, stage, kind, layout: None, effect: effect_of(kind) }
    }

    /// The buffer's side of a copy to or from `image`.
    pub fn texels(&mut self, buffer: vk::Buffer, image: vk::Image, copy: &vk::BufferImageCopy, kind: Does) -> Access {
        let vk::Extent3D { width, height, depth } = copy.image_extent;
        let format = self.state.objects.get::<Image>(image).format;
        let length = packed_bytes(format, [width, height, depth]) * u64::from(copy.image_subresource.layer_count);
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
        if pipeline.writes_depth {
            self.draw_to(vk::ImageAspectFlags::DEPTH);
        }
        self.state.require(pipeline.view_mask == self.buffer.view_mask, "a pipeline was made for other views");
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
}
