//! An engine's own Vulkan code, beside the renderer.

use ash::vk::{self, AccessFlags2 as Does, PipelineStageFlags2 as Stage};
use framewright::Queue;
use framewright::backend::Timeout;
use framewright_vulkan::{DeviceQueue, Vulkan};

use crate::passes::{PICTURE, PICTURE_BYTES};

/// The end of one of the host's submissions.
#[derive(Clone, Copy)]
pub struct Ticket {
    semaphore: vk::Semaphore,
    value: u64,
}

impl Ticket {
    pub fn at(self, stages: Stage) -> vk::SemaphoreSubmitInfo<'static> {
        vk::SemaphoreSubmitInfo::default().semaphore(self.semaphore).value(self.value).stage_mask(stages)
    }
}

struct Lane {
    queue: DeviceQueue,
    pool: vk::CommandPool,
    last: Ticket,
}

/// The driver checks each of its calls, so a wrong one is a reported fault and never undefined behaviour.
pub struct Host {
    pub device: ash::Device,
    lanes: [Lane; 2],
}

const FIRST_LEVEL: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

/// A barrier for a picture, with empty masks.
pub fn transition(image: vk::Image, old: vk::ImageLayout, new: vk::ImageLayout) -> vk::ImageMemoryBarrier2<'static> {
    vk::ImageMemoryBarrier2::default().image(image).subresource_range(FIRST_LEVEL).old_layout(old).new_layout(new)
}

impl Host {
    pub fn new(backend: &Vulkan) -> Self {
        let device = backend.device().clone();
        let lanes = [Queue::Main, Queue::Compute].map(|queue| {
            let queue = backend.queue(queue);
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(queue.family);
            let mut timeline = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
            let semaphore = vk::SemaphoreCreateInfo::default().push_next(&mut timeline);
            // SAFETY: the device is alive, and has this family.
            let (pool, semaphore) =
                unsafe { (device.create_command_pool(&pool, None), device.create_semaphore(&semaphore, None)) };
            Lane { queue, pool: pool.unwrap(), last: Ticket { semaphore: semaphore.unwrap(), value: 0 } }
        });
        Self { device, lanes }
    }

    pub fn begin(&self, queue: Queue) -> vk::CommandBuffer {
        let pool = self.lanes[queue as usize].pool;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        // SAFETY: the pool is ours, and the buffer is new.
        unsafe {
            let commands = self.device.allocate_command_buffers(&info).unwrap()[0];
            self.device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default()).unwrap();
            commands
        }
    }

    /// Ends and submits what [`begin`](Self::begin) gave.
    pub fn submit(
        &mut self,
        queue: Queue,
        commands: vk::CommandBuffer,
        waits: &[vk::SemaphoreSubmitInfo<'_>],
    ) -> Ticket {
        // SAFETY: it is recording.
        unsafe { self.device.end_command_buffer(commands) }.unwrap();
        self.submit_batch(queue, &[vk::CommandBufferSubmitInfo::default().command_buffer(commands)], waits, &[])
    }

    pub fn submit_batch(
        &mut self,
        queue: Queue,
        commands: &[vk::CommandBufferSubmitInfo<'_>],
        waits: &[vk::SemaphoreSubmitInfo<'_>],
        signals: &[vk::SemaphoreSubmitInfo<'_>],
    ) -> Ticket {
        let lane = &mut self.lanes[queue as usize];
        lane.last.value += 1;
        let signals = [signals, &[lane.last.at(Stage::ALL_COMMANDS)]].concat();
        let info = vk::SubmitInfo2::default().command_buffer_infos(commands).wait_semaphore_infos(waits);
        // SAFETY: the buffers are ended, and for this queue.
        unsafe {
            self.device.queue_submit2(lane.queue.raw, &[info.signal_semaphore_infos(&signals)], vk::Fence::null())
        }
        .unwrap();
        lane.last
    }

    /// Records and submits a command buffer that waits for nothing.
    pub fn run(&mut self, queue: Queue, record: impl FnOnce(&Self, vk::CommandBuffer)) -> Ticket {
        let commands = self.begin(queue);
        record(self, commands);
        self.submit(queue, commands, &[])
    }

    pub fn wait(&self, ticket: Ticket) {
        let (semaphores, values) = ([ticket.semaphore], [ticket.value]);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
        // SAFETY: the semaphore is a timeline.
        unsafe { self.device.wait_semaphores(&info, Timeout::HARDWARE.as_nanos() as u64) }.unwrap();
    }

    pub fn wait_for_all(&self) {
        self.lanes.iter().for_each(|lane| self.wait(lane.last));
    }

    pub fn barriers(
        &self,
        commands: vk::CommandBuffer,
        memory: &[vk::MemoryBarrier2<'_>],
        images: &[vk::ImageMemoryBarrier2<'_>],
    ) {
        let info = vk::DependencyInfo::default().memory_barriers(memory).image_memory_barriers(images);
        // SAFETY: the buffer is recording.
        unsafe { self.device.cmd_pipeline_barrier2(commands, &info) };
    }

    /// Discards a picture that nothing has used, and makes it ready for [`clear`].
    fn prepare(&self, commands: vk::CommandBuffer, image: vk::Image, layout: vk::ImageLayout) {
        let barrier = transition(image, vk::ImageLayout::UNDEFINED, layout);
        self.barriers(
            commands,
            &[],
            &[barrier.dst_stage_mask(Stage::ALL_TRANSFER).dst_access_mask(Does::TRANSFER_WRITE)],
        );
    }

    /// Paints a picture that nothing has used, with no barrier after it.
    pub fn paint(&mut self, queue: Queue, image: vk::Image) -> Ticket {
        self.run(queue, |host, commands| {
            host.prepare(commands, image, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
            clear(&host.device, commands, image, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
        })
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        for lane in &self.lanes {
            // SAFETY: they are ours, and the device outlives us.
            unsafe {
                self.device.destroy_command_pool(lane.pool, None);
                self.device.destroy_semaphore(lane.last.semaphore, None);
            }
        }
    }
}

pub fn clear(device: &ash::Device, commands: vk::CommandBuffer, image: vk::Image, layout: vk::ImageLayout) {
    // SAFETY: the buffer is recording, and the driver reports any other mistake.
    unsafe { device.cmd_clear_color_image(commands, image, layout, &Default::default(), &[FIRST_LEVEL]) };
}

pub fn copy_out(
    device: &ash::Device,
    commands: vk::CommandBuffer,
    image: vk::Image,
    layout: vk::ImageLayout,
    to: vk::Buffer,
) {
    let level = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
    let extent = vk::Extent3D { width: PICTURE.width, height: PICTURE.height, depth: 1 };
    let copy = vk::BufferImageCopy::default().image_subresource(level).image_extent(extent);
    // SAFETY: as in `clear`.
    unsafe { device.cmd_copy_image_to_buffer(commands, image, layout, to, &[copy]) };
}

pub fn fill(device: &ash::Device, commands: vk::CommandBuffer, buffer: vk::Buffer) {
    // SAFETY: as in `clear`.
    unsafe { device.cmd_fill_buffer(commands, buffer, 0, vk::WHOLE_SIZE, 0) };
}

pub fn copy_buffer(device: &ash::Device, commands: vk::CommandBuffer, from: vk::Buffer, to: vk::Buffer) {
    // SAFETY: as in `clear`.
    unsafe { device.cmd_copy_buffer(commands, from, to, &[vk::BufferCopy::default().size(PICTURE_BYTES)]) };
}
