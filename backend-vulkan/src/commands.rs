//! Command buffers that are used again from frame to frame.

use std::sync::Arc;

use ash::vk;
use framewright::{Queue, Result};

use crate::error::During;
use crate::gpu::{Gpu, Owned};

#[derive(Default)]
struct Pool {
    handle: Option<Owned<vk::CommandPool>>,
    buffers: Vec<vk::CommandBuffer>,
    taken: usize,
}

/// One thread's command buffers of one level, for each queue.
#[derive(Default)]
pub(crate) struct CommandPools([Pool; 2]);

impl CommandPools {
    pub fn begin_primary(&mut self, gpu: &Arc<Gpu>, queue: Queue) -> Result<vk::CommandBuffer> {
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        self.begin(gpu, queue, vk::CommandBufferLevel::PRIMARY, &info)
    }

    pub fn begin(
        &mut self,
        gpu: &Arc<Gpu>,
        queue: Queue,
        level: vk::CommandBufferLevel,
        info: &vk::CommandBufferBeginInfo<'_>,
    ) -> Result<vk::CommandBuffer> {
        let pool = &mut self.0[queue as usize];
        if pool.taken == pool.buffers.len() {
            pool.grow(gpu, queue, level)?;
        }
        let commands = pool.buffers[pool.taken];
        pool.taken += 1;
        // SAFETY: the buffer is new or has been reset, and `&mut self` keeps other threads off its pool.
        unsafe { gpu.device.begin_command_buffer(commands, info) }.during("begin a command buffer")?;
        Ok(commands)
    }

    /// Takes all command buffers back. The GPU must be done with them.
    pub fn reset(&mut self, gpu: &Gpu) -> Result<()> {
        for pool in self.0.iter_mut().filter(|pool| pool.taken > 0) {
            if let Some(handle) = &pool.handle {
                // SAFETY: none of its buffers is pending.
                unsafe { gpu.device.reset_command_pool(handle.raw, vk::CommandPoolResetFlags::empty()) }
                    .during("reset a command pool")?;
            }
            pool.taken = 0;
        }
        Ok(())
    }
}

impl Pool {
    #[cold]
    fn grow(&mut self, gpu: &Arc<Gpu>, queue: Queue, level: vk::CommandBufferLevel) -> Result<()> {
        let handle = match &mut self.handle {
            Some(handle) => handle,
            absent => {
                let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue(queue).family);
                // SAFETY: the device has a queue of this family.
                absent.insert(gpu.own(unsafe { gpu.device.create_command_pool(&info, None) }, "make a command pool")?)
            }
        };
        let info =
            vk::CommandBufferAllocateInfo::default().command_pool(handle.raw).level(level).command_buffer_count(1);
        // SAFETY: `&mut self` keeps other threads off the pool.
        self.buffers.extend(unsafe { gpu.device.allocate_command_buffers(&info) }.during("make a command buffer")?);
        Ok(())
    }
}

/// Ends a command buffer that [`CommandPools`] began, while its pool is still borrowed.
pub(crate) fn end(gpu: &Gpu, commands: vk::CommandBuffer) -> Result<()> {
    // SAFETY: it is recording, with no render pass of its own open.
    unsafe { gpu.device.end_command_buffer(commands) }.during("end a command buffer")
}
