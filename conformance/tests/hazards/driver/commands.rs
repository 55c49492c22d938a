//! The commands that go into command buffers.

use std::ffi::c_void;
use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Does, Handle, PipelineStageFlags2 as Stage};

use super::entry::{array, text};
use super::recording::{Bound, CommandBuffer, Descriptor, Phase, Pipeline, Recorder};
use crate::checker::{Barrier, Command, Masks, Region, ResourceId};

/// The three kinds of barrier name their masks alike.
macro_rules! global_part {
    ($barrier:expr) => {
        Barrier {
            source: Masks { stages: $barrier.src_stage_mask, accesses: $barrier.src_access_mask },
            destination: Masks { stages: $barrier.dst_stage_mask, accesses: $barrier.dst_access_mask },
            target: None,
            layouts: None,
            families: None,
        }
    };
}

impl Recorder<'_> {
    fn barriers(&mut self, info: &vk::DependencyInfo<'_>) {
        let transfer = |from, to| (from != to).then_some([from, to]);
        let global = array(info.p_memory_barriers, info.memory_barrier_count).iter().map(|it| global_part!(it));
        let buffers = array(info.p_buffer_memory_barriers, info.buffer_memory_barrier_count).iter().map(|it| Barrier {
            target: Some((ResourceId(it.buffer.as_raw()), Region::bytes(it.offset, it.size))),
            families: transfer(it.src_queue_family_index, it.dst_queue_family_index),
            ..global_part!(it)
        });
        let images = array(info.p_image_memory_barriers, info.image_memory_barrier_count).iter().map(|it| Barrier {
            target: Some((ResourceId(it.image.as_raw()), Region::subresources(it.subresource_range))),
            layouts: Some([it.old_layout, it.new_layout]),
            families: transfer(it.src_queue_family_index, it.dst_queue_family_index),
            ..global_part!(it)
        });
        let mut barriers: Vec<_> = global.chain(buffers).chain(images).collect();
        self.buffer.needs.extend(barriers.iter().flat_map(|barrier| &barrier.target).map(|(id, _)| id.0));
        if let Some(keeps) = &mut self.state.sabotage.barriers {
            barriers.retain_mut(|barrier| {
                let name = barrier.target.as_ref().and_then(|(id, _)| self.state.checker.names.get(id));
                keeps(barrier, name.map_or("", String::as_str))
            });
        }
        self.push(Command::Barriers(barriers));
    }

    fn push_descriptor(&mut self, point: vk::PipelineBindPoint, write: &vk::WriteDescriptorSet<'_>) {
        let descriptor = match write.descriptor_type {
            kind @ (vk::DescriptorType::UNIFORM_BUFFER | vk::DescriptorType::STORAGE_BUFFER) => {
                Descriptor::Buffer(kind, array(write.p_buffer_info, 1)[0])
            }
            kind => {
                let info = array(write.p_image_info, 1)[0];
                self.buffer.needs.extend(Some(info.sampler.as_raw()).filter(|&sampler| sampler != 0));
                Descriptor::Image(kind, info)
            }
        };
        self.buffer.bound.points[point.as_raw() as usize].descriptors.insert(write.dst_binding, descriptor);
    }

    fn execute(&mut self, handle: vk::CommandBuffer) {
        let secondary: &mut Box<CommandBuffer> = self.state.objects.get(handle);
        self.buffer.commands.extend(secondary.commands.iter().cloned());
        self.buffer.needs.extend(secondary.needs.iter().copied().chain([handle.as_raw()]));
        let fits = std::mem::replace(&mut secondary.phase, Phase::Submitted) == Phase::Executable
            && secondary.family == self.buffer.family
            && secondary.continues_rendering == self.buffer.rendering.is_some()
            && (!secondary.continues_rendering || secondary.view_mask == self.buffer.view_mask)
            && self.buffer.rendering.as_ref().is_none_or(|rendering| rendering.takes_secondaries);
        self.state.require(fits, "a secondary command buffer was not recorded for this place");
        self.state.counts.secondaries_run += 1;
        self.buffer.bound = Bound::default();
    }
}

commands! {
    fn vkCmdPipelineBarrier2(state | commands: vk::CommandBuffer, info: &vk::DependencyInfo<'_>) {
        state.record(commands, |to| to.barriers(info));
    }

    fn vkCmdBeginRendering(state | commands: vk::CommandBuffer, info: &vk::RenderingInfo<'_>) {
        state.record(commands, |to| to.begin_rendering(info));
    }

    fn vkCmdEndRendering(state | commands: vk::CommandBuffer) {
        state.record(commands, |to| match to.buffer.rendering.take() {
            Some(rendering) => to.push(Command::EndRendering(rendering.stores)),
            None => to.state.require(false, "a render pass ends that never began"),
        });
    }

    fn vkCmdExecuteCommands(state | commands: vk::CommandBuffer, count: u32, buffers: *const vk::CommandBuffer) {
        state.record(commands, |to| array(buffers, count).iter().for_each(|&secondary| to.execute(secondary)));
    }

    fn vkCmdBindPipeline(state | commands: vk::CommandBuffer, point: vk::PipelineBindPoint, handle: vk::Pipeline) {
        let pipeline = state.objects.get::<Arc<Pipeline>>(handle).clone();
        state.record(commands, |to| {
            to.buffer.needs.push(handle.as_raw());
            to.buffer.bound.points[point.as_raw() as usize].pipeline = Some(pipeline);
        });
    }

    fn vkCmdPushDescriptorSetKHR(
        state | commands: vk::CommandBuffer, point: vk::PipelineBindPoint, _: vk::PipelineLayout, _: u32, count: u32,
        writes: *const vk::WriteDescriptorSet<'_>,
    ) {
        state.record(commands, |to| array(writes, count).iter().for_each(|write| to.push_descriptor(point, write)));
    }

    fn vkCmdBindVertexBuffers(
        state | commands: vk::CommandBuffer, first: u32, count: u32, buffers: *const vk::Buffer, offsets: *const u64,
    ) {
        let bound = array(buffers, count).iter().copied().zip(array(offsets, count).iter().copied());
        state.record(commands, |to| to.buffer.bound.vertices.extend((first..).zip(bound)));
    }

    fn vkCmdBindIndexBuffer(state | commands: vk::CommandBuffer, buffer: vk::Buffer, offset: u64, kind: vk::IndexType) {
        let size = if kind == vk::IndexType::UINT16 { 2 } else { 4 };
        state.record(commands, |to| to.buffer.bound.indices = Some((buffer, offset, size)));
    }

    fn vkCmdSetViewport(state | commands: vk::CommandBuffer, _: u32, _: u32, _: *const c_void) {
        state.record(commands, |to| to.buffer.bound.has_viewport = true);
    }

    fn vkCmdSetScissor(_state | commands: vk::CommandBuffer, _: u32, _: u32, _: *const c_void) {}

    fn vkCmdDraw(state | commands: vk::CommandBuffer, _: u32, _: u32, _: u32, _: u32) {
        state.record(commands, |to| to.draw(Vec::new()));
    }

    fn vkCmdDrawIndexed(state | commands: vk::CommandBuffer, count: u32, _: u32, first: u32, _: i32, _: u32) {
        state.record(commands, |to| {
            let indices = to.indices(Some(first..first + count));
            to.draw(vec![indices]);
        });
    }

    fn vkCmdDrawIndirect(
        state | commands: vk::CommandBuffer, buffer: vk::Buffer, offset: u64, count: u32, stride: u32,
    ) {
        state.record(commands, |to| {
            let arguments = to.arguments(buffer, offset, (count * stride).into());
            to.draw(vec![arguments]);
        });
    }

    fn vkCmdDrawIndexedIndirect(
        state | commands: vk::CommandBuffer, buffer: vk::Buffer, offset: u64, count: u32, stride: u32,
    ) {
        state.record(commands, |to| {
            let accesses = vec![to.arguments(buffer, offset, (count * stride).into()), to.indices(None)];
            to.draw(accesses);
        });
    }

    fn vkCmdDrawIndirectCount(
        state | commands: vk::CommandBuffer, buffer: vk::Buffer, offset: u64, counter: vk::Buffer, count_offset: u64,
        most: u32, stride: u32,
    ) {
        state.record(commands, |to| {
            let arguments = to.arguments(buffer, offset, (most * stride).into());
            let count = to.arguments(counter, count_offset, size_of::<u32>() as u64);
            to.draw(vec![arguments, count]);
        });
    }

    fn vkCmdDrawIndexedIndirectCount(
        state | commands: vk::CommandBuffer, buffer: vk::Buffer, offset: u64, counter: vk::Buffer, count_offset: u64,
        most: u32, stride: u32,
    ) {
        state.record(commands, |to| {
            let arguments = to.arguments(buffer, offset, (most * stride).into());
            let count = to.arguments(counter, count_offset, size_of::<u32>() as u64);
            let indices = to.indices(None);
            to.draw(vec![arguments, count, indices]);
        });
    }

    fn vkCmdDispatch(state | commands: vk::CommandBuffer, _: u32, _: u32, _: u32) {
        state.record(commands, |to| to.dispatch(Vec::new()));
    }

    fn vkCmdDispatchIndirect(state | commands: vk::CommandBuffer, buffer: vk::Buffer, offset: u64) {
        state.record(commands, |to| {
            let arguments = to.arguments(buffer, offset, size_of::<vk::DispatchIndirectCommand>() as u64);
            to.dispatch(vec![arguments]);
        });
    }

    fn vkCmdCopyImage(
        state | commands: vk::CommandBuffer, source: vk::Image, source_layout: vk::ImageLayout, target: vk::Image,
        target_layout: vk::ImageLayout, count: u32, copies: *const vk::ImageCopy,
    ) {
        state.record(commands, |to| for copy in array(copies, count) {
            let read = to.level(source, copy.src_subresource, source_layout, Stage::COPY, Does::TRANSFER_READ);
            let write = to.level(target, copy.dst_subresource, target_layout, Stage::COPY, Does::TRANSFER_WRITE);
            to.transfer(vec![read, write]);
        });
    }

    fn vkCmdBlitImage(
        state | commands: vk::CommandBuffer, source: vk::Image, source_layout: vk::ImageLayout, target: vk::Image,
        target_layout: vk::ImageLayout, count: u32, blits: *const vk::ImageBlit, _: vk::Filter,
    ) {
        state.record(commands, |to| for blit in array(blits, count) {
            to.state.require(to.buffer.family == 0, "a blit is on a queue without graphics");
            let read = to.level(source, blit.src_subresource, source_layout, Stage::BLIT, Does::TRANSFER_READ);
            let write = to.level(target, blit.dst_subresource, target_layout, Stage::BLIT, Does::TRANSFER_WRITE);
            to.transfer(vec![read, write]);
        });
    }

    fn vkCmdCopyBuffer(
        state | commands: vk::CommandBuffer, source: vk::Buffer, target: vk::Buffer, count: u32,
        copies: *const vk::BufferCopy,
    ) {
        state.record(commands, |to| for copy in array(copies, count) {
            let read = to.bytes(source, copy.src_offset, copy.size, Stage::COPY, Does::TRANSFER_READ);
            let write = to.bytes(target, copy.dst_offset, copy.size, Stage::COPY, Does::TRANSFER_WRITE);
            to.transfer(vec![read, write]);
        });
    }

    fn vkCmdCopyBufferToImage(
        state | commands: vk::CommandBuffer, buffer: vk::Buffer, image: vk::Image, layout: vk::ImageLayout, count: u32,
        copies: *const vk::BufferImageCopy,
    ) {
        state.record(commands, |to| for copy in array(copies, count) {
            let read = to.texels(buffer, image, copy, Does::TRANSFER_READ);
            let write = to.level(image, copy.image_subresource, layout, Stage::COPY, Does::TRANSFER_WRITE);
            to.transfer(vec![read, write]);
        });
    }

    fn vkCmdCopyImageToBuffer(
        state | commands: vk::CommandBuffer, image: vk::Image, layout: vk::ImageLayout, buffer: vk::Buffer, count: u32,
        copies: *const vk::BufferImageCopy,
    ) {
        state.record(commands, |to| for copy in array(copies, count) {
            let read = to.level(image, copy.image_subresource, layout, Stage::COPY, Does::TRANSFER_READ);
            let write = to.texels(buffer, image, copy, Does::TRANSFER_WRITE);
            to.transfer(vec![read, write]);
        });
    }

    fn vkCmdClearColorImage(
        state | commands: vk::CommandBuffer, image: vk::Image, layout: vk::ImageLayout, _: *const c_void, count: u32,
        ranges: *const vk::ImageSubresourceRange,
    ) {
        state.record(commands, |to| for &range in array(ranges, count) {
            let write = to.image(image, Region::subresources(range), layout, Stage::CLEAR, Does::TRANSFER_WRITE);
            to.transfer(vec![write]);
        });
    }

    fn vkCmdClearDepthStencilImage(
        state | commands: vk::CommandBuffer, image: vk::Image, layout: vk::ImageLayout, _: *const c_void, count: u32,
        ranges: *const vk::ImageSubresourceRange,
    ) {
        state.record(commands, |to| for &range in array(ranges, count) {
            to.state.require(to.buffer.family == 0, "depth is cleared on a queue without graphics");
            let write = to.image(image, Region::subresources(range), layout, Stage::CLEAR, Does::TRANSFER_WRITE);
            to.transfer(vec![write]);
        });
    }

    fn vkCmdFillBuffer(state | commands: vk::CommandBuffer, buffer: vk::Buffer, offset: u64, length: u64, _: u32) {
        state.record(commands, |to| {
            let write = to.bytes(buffer, offset, length, Stage::CLEAR, Does::TRANSFER_WRITE);
            to.transfer(vec![write]);
        });
    }

    fn vkCmdWriteTimestamp2(state | commands: vk::CommandBuffer, _: Stage, pool: vk::QueryPool, _: u32) {
        state.record(commands, |to| {
            let is_inline = to.buffer.rendering.as_ref().is_none_or(|rendering| !rendering.takes_secondaries);
            to.state.require(is_inline, "a timestamp is in a render pass that takes only secondary command buffers");
            to.buffer.needs.push(pool.as_raw());
        });
    }

    fn vkCmdBeginDebugUtilsLabelEXT(state | commands: vk::CommandBuffer, label: &vk::DebugUtilsLabelEXT<'_>) {
        state.record(commands, |to| to.buffer.labels.push(text(label.p_label_name).into()));
    }

    fn vkCmdEndDebugUtilsLabelEXT(state | commands: vk::CommandBuffer) {
        state.record(commands, |to| drop(to.buffer.labels.pop()));
    }
}
