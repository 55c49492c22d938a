//! Command pools, submissions, semaphores and the host's waits.

use std::ffi::c_void;

use ash::vk::{self, Handle};

use super::State;
use super::entry::{Callbacks, array, enumerate, given, optional, outcome};
use super::objects::{CommandPool, Data};
use super::recording::{CommandBuffer, Phase};
use super::resources::{Buffer, Mapping};
use crate::checker::{Access, Command, FaultKind, Operation, QueueInfo, Signal, is_write};

/// What the GPU writes to mapped memory, once the host may read it.
pub const ARRIVED: u8 = 0xA7;
/// What is there until then.
const PENDING: u8 = 0x11;

#[derive(Default)]
pub struct Semaphore {
    /// The signals that have been submitted, by rising value.
    signals: Vec<(u64, Signal)>,
}

/// What a submission will signal, unless the fence has been reset since.
#[derive(Default)]
pub struct Fence(Option<Signal>);

/// An unfinished access to mapped memory.
pub struct MappedUse {
    access: Access,
    operation: Operation,
    mapping: Mapping,
    /// What the bytes must stay until the access has finished.
    expected: Vec<u8>,
}

impl MappedUse {
    fn bytes(&mut self) -> &mut [u8] {
        let span = &self.access.region.span;
        // SAFETY: the span lies in the buffer, and the host, which is in a call to the driver, is not using it.
        unsafe {
            std::slice::from_raw_parts_mut(
                self.mapping.0.as_ptr().add(span.start as usize),
                (span.end - span.start) as usize,
            )
        }
    }
}

impl State {
    fn submit(&mut self, queue: QueueInfo, batch: &vk::SubmitInfo2<'_>) {
        for wait in array(batch.p_wait_semaphore_infos, batch.wait_semaphore_info_count) {
            self.checker.check_stages(queue, wait.stage_mask);
            self.counts.semaphore_waits += 1;
            if let Some(signal) = self.signal_of(wait.semaphore, wait.value)
                && self.sabotage.skipped_wait != Some(self.counts.semaphore_waits - 1)
            {
                self.checker.order.wait(queue.index, &signal, wait.stage_mask);
            }
        }
        for info in array(batch.p_command_buffer_infos, batch.command_buffer_info_count) {
            self.counts.second_queue_batches += queue.index;
            self.run(queue, info.command_buffer);
        }
        for info in array(batch.p_signal_semaphore_infos, batch.signal_semaphore_info_count) {
            self.checker.check_stages(queue, info.stage_mask);
            let at = self.checker.order.advance(queue.index);
            self.mark_used(info.semaphore.as_raw(), at);
            let signal = self.checker.order.signal(queue.index, info.stage_mask);
            let signals = &mut self.objects.get::<Semaphore>(info.semaphore).signals;
            let rises = info.value > signals.last().map_or(0, |(value, _)| *value);
            signals.push((info.value, signal));
            self.require(rises, "a timeline semaphore's value does not rise");
        }
    }

    fn run(&mut self, queue: QueueInfo, handle: vk::CommandBuffer) {
        let buffer: &mut Box<CommandBuffer> = self.objects.get(handle);
        let (commands, needs) = (std::mem::take(&mut buffer.commands), std::mem::take(&mut buffer.needs));
        let fits = std::mem::replace(&mut buffer.phase, Phase::Submitted) == Phase::Executable
            && buffer.family == queue.family;
        self.require(fits, "a command buffer is not ready for this queue");
        for (label, mut command) in commands {
            let mut mapped = Vec::new();
            if let Command::Action(accesses) = &mut command {
                accesses.retain(|access| {
                    let mapping = self.objects.find::<Buffer>(access.resource.0).and_then(|buffer| buffer.mapping);
                    mapped.extend(mapping.map(|mapping| (access.clone(), mapping)));
                    // The host wrote what is read there, and submitting has made that visible.
                    mapping.is_none() || is_write(access.kind)
                });
            }
            let at = self.checker.replay(queue, label.as_ref(), &command);
            for (access, mapping) in mapped {
                if !is_write(access.kind) {
                    self.note_reader(vk::Buffer::from_raw(access.resource.0), queue);
                }
                let mut usage =
                    MappedUse { operation: Operation::of(&access, at, None), access, mapping, expected: Vec::new() };
                if is_write(usage.access.kind) {
                    usage.bytes().fill(PENDING);
                }
                usage.expected = usage.bytes().to_vec();
                self.mapped_uses.push(usage);
            }
        }
        let end = self.checker.order.advance(queue.index);
        needs.into_iter().chain([handle.as_raw()]).for_each(|object| self.mark_used(object, end));
    }

    fn note_reader(&mut self, buffer: vk::Buffer, queue: QueueInfo) {
        let (readers, family) = (&mut self.objects.get::<Buffer>(buffer).readers, 1 << queue.family);
        *readers = if *readers == 0 { family } else { *readers };
        let may_read = *readers & family != 0;
        self.require(may_read, "a mapped buffer is read by a queue family that does not own it");
    }

    /// The first signal that takes a semaphore to `value`. None is needed for 0.
    fn signal_of(&mut self, semaphore: vk::Semaphore, value: u64) -> Option<Signal> {
        let signals = &self.objects.get::<Semaphore>(semaphore).signals;
        let signal = signals.get(signals.partition_point(|(reached, _)| *reached < value)).map(|(_, signal)| *signal);
        self.require(value == 0 || signal.is_some(), "a wait is for a value that nothing submitted will signal");
        signal.filter(|_| value > 0)
    }

    fn host_waits(&mut self, semaphore: vk::Semaphore, value: u64) {
        if let Some(signal) = self.signal_of(semaphore, value) {
            self.checker.order.host_sees(&signal);
        }
        self.finish_mapped_uses();
    }

    fn finish_mapped_uses(&mut self) {
        let checker = &mut self.checker;
        self.mapped_uses.retain_mut(|usage| {
            if !checker.order.is_finished(usage.operation.at) {
                return true;
            }
            let (id, expected) = (usage.access.resource, std::mem::take(&mut usage.expected));
            if usage.bytes() != expected {
                checker.report(FaultKind::InFlight, format!("{} changed while the GPU could use it", checker.name(id)));
            }
            if is_write(usage.access.kind) {
                if checker.order.host_can_read(&usage.operation, (id, &usage.access.region)) {
                    usage.bytes().fill(ARRIVED);
                } else {
                    checker.report(FaultKind::ReadAfterWrite, format!("the host cannot see {}", checker.name(id)));
                }
            }
            false
        });
    }

    fn reset(&mut self, handle: vk::CommandBuffer) -> &mut CommandBuffer {
        self.expect_idle(handle.as_raw(), "reset");
        let buffer: &mut Box<CommandBuffer> = self.objects.get(handle);
        **buffer = CommandBuffer { family: buffer.family, ..CommandBuffer::default() };
        buffer
    }
}

commands! {
    fn vkCreateCommandPool(
        state | device: vk::Device, info: &vk::CommandPoolCreateInfo<'_>, _: Callbacks, out: *mut vk::CommandPool,
    ) -> vk::Result {
        state.create(out, Data::CommandPool(CommandPool { family: info.queue_family_index, buffers: Vec::new() }))
    }

    fn vkDestroyCommandPool(state | device: vk::Device, pool: vk::CommandPool, _: Callbacks) {
        for buffer in std::mem::take(&mut state.objects.get::<CommandPool>(pool).buffers) {
            state.destroy(buffer);
        }
        state.destroy(pool);
    }

    fn vkResetCommandPool(state | device: vk::Device, pool: vk::CommandPool, _: vk::CommandPoolResetFlags)
    -> vk::Result {
        outcome(|| {
            state.may_run_out()?;
            for buffer in state.objects.get::<CommandPool>(pool).buffers.clone() {
                state.reset(buffer);
            }
            Ok(())
        })
    }

    fn vkAllocateCommandBuffers(
        state | device: vk::Device, info: &vk::CommandBufferAllocateInfo<'_>, out: *mut vk::CommandBuffer,
    ) -> vk::Result {
        assert_eq!(info.command_buffer_count, 1);
        outcome(|| {
            let family = state.objects.get::<CommandPool>(info.command_pool).family;
            let buffer = state.add(Data::CommandBuffer(Box::new(CommandBuffer { family, ..Default::default() })))?;
            state.objects.get::<CommandPool>(info.command_pool).buffers.push(buffer);
            enumerate(&[buffer], &mut 1, out).result()
        })
    }

    fn vkBeginCommandBuffer(state | commands: vk::CommandBuffer, info: &vk::CommandBufferBeginInfo<'_>) -> vk::Result {
        outcome(|| {
            state.may_run_out()?;
            let is_fresh = state.objects.get::<Box<CommandBuffer>>(commands).phase == Phase::Initial;
            state.require(is_fresh, "a command buffer begins again without a reset");
            let buffer = state.reset(commands);
            buffer.phase = Phase::Recording;
            buffer.continues_rendering = info.flags.contains(vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE);
            let inherited = optional(info.p_inheritance_info).filter(|_| buffer.continues_rendering);
            let rendering = inherited.and_then(|it| given::<vk::CommandBufferInheritanceRenderingInfo<'_>>(it.p_next));
            buffer.view_mask = rendering.map_or(0, |it| it.view_mask);
            Ok(())
        })
    }

    fn vkEndCommandBuffer(state | commands: vk::CommandBuffer) -> vk::Result {
        outcome(|| {
            state.may_run_out()?;
            state.record(commands, |to| {
                to.state.require(to.buffer.rendering.is_none(), "a command buffer ends within a render pass");
                to.buffer.phase = Phase::Executable;
            });
            Ok(())
        })
    }

    fn vkCreateSemaphore(state | device: vk::Device, _: *const c_void, _: Callbacks, out: *mut vk::Semaphore)
    -> vk::Result {
        state.create(out, Data::Semaphore(Semaphore::default()))
    }

    fn vkDestroySemaphore(state | device: vk::Device, semaphore: vk::Semaphore, _: Callbacks) {
        state.destroy(semaphore);
    }

    fn vkQueueSubmit2(state | queue: vk::Queue, count: u32, batches: *const vk::SubmitInfo2<'_>, fence: vk::Fence)
    -> vk::Result {
        outcome(|| {
            state.may_be_lost()?;
            state.may_run_out().inspect_err(|_| state.counts.refused_submissions += 1)?;
            let queue = state.queues.info(queue.as_raw() as u32 as usize);
            array(batches, count).iter().for_each(|batch| state.submit(queue, batch));
            if !fence.is_null() {
                let at = state.checker.order.advance(queue.index);
                state.mark_used(fence.as_raw(), at);
                let signal = state.checker.order.signal(queue.index, vk::PipelineStageFlags2::ALL_COMMANDS);
                *state.objects.get(fence) = Fence(Some(signal));
            }
            Ok(())
        })
    }

    fn vkCreateFence(state | device: vk::Device, _: *const c_void, _: Callbacks, out: *mut vk::Fence) -> vk::Result {
        state.create(out, Data::Fence(Fence::default()))
    }

    fn vkDestroyFence(state | device: vk::Device, fence: vk::Fence, _: Callbacks) {
        state.destroy(fence);
    }

    fn vkResetFences(state | device: vk::Device, count: u32, fences: *const vk::Fence) -> vk::Result {
        for &fence in array(fences, count) {
            state.expect_idle(fence.as_raw(), "reset");
            *state.objects.get(fence) = Fence(None);
        }
        vk::Result::SUCCESS
    }

    fn vkWaitForFences(state | device: vk::Device, count: u32, fences: *const vk::Fence, _: vk::Bool32, timeout: u64)
    -> vk::Result {
        outcome(|| {
            state.may_be_lost()?;
            state.may_time_out(timeout)?;
            for &fence in array(fences, count) {
                let &mut Fence(signal) = state.objects.get(fence);
                state.require(signal.is_some(), "a wait is for a fence that nothing submitted will signal");
                signal.into_iter().for_each(|signal| state.checker.order.host_sees(&signal));
            }
            state.finish_mapped_uses();
            Ok(())
        })
    }

    fn vkWaitSemaphores(state | device: vk::Device, info: &vk::SemaphoreWaitInfo<'_>, timeout: u64) -> vk::Result {
        outcome(|| {
            state.may_be_lost()?;
            state.may_time_out(timeout)?;
            let values = array(info.p_values, info.semaphore_count);
            for (&semaphore, &value) in array(info.p_semaphores, info.semaphore_count).iter().zip(values) {
                state.host_waits(semaphore, value);
            }
            Ok(())
        })
    }

    fn vkGetSemaphoreCounterValue(state | device: vk::Device, semaphore: vk::Semaphore, out: *mut u64) -> vk::Result {
        outcome(|| {
            state.may_be_lost()?;
            let Semaphore { signals } = state.objects.get(semaphore);
            let passed = state.lag.and_then(|lag| signals.iter().nth_back(lag));
            let known = signals.iter().rfind(|(_, signal)| state.checker.order.is_finished(signal.at));
            let value = passed.into_iter().chain(known).map(|(value, _)| *value).max().unwrap_or(0);
            state.host_waits(semaphore, value);
            enumerate(&[value], &mut 1, out).result()
        })
    }

    fn vkDeviceWaitIdle(state | device: vk::Device) -> vk::Result {
        outcome(|| {
            state.may_be_lost()?;
            state.require(!state.sabotage.is_stalled, "the host waits for ever for a stalled device");
            state.checker.order.host_sees_idle();
            state.finish_mapped_uses();
            Ok(())
        })
    }

    fn vkResetQueryPool(state | device: vk::Device, pool: vk::QueryPool, _: u32, _: u32) {
        state.expect_idle(pool.as_raw(), "reset");
    }

    fn vkGetQueryPoolResults(
        state | device: vk::Device, pool: vk::QueryPool, _: u32, count: u32, _: usize, out: *mut u64, _: u64,
        _: vk::QueryResultFlags,
    ) -> vk::Result {
        outcome(|| {
            state.may_be_lost()?;
            state.expect_idle(pool.as_raw(), "read");
            enumerate(&vec![0; count as usize], &mut { count }, out).result()
        })
    }
}
