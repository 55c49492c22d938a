//! The engine's frame loop. It owns the command buffers, submits them, and says which frames have retired.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;
use framewright::{Format, FrameId, Renderer, TextureDesc};
use framewright_vulkan::{HostDevice, Target, Vulkan, format_to_vk};
use image::RgbaImage;

use crate::device::Gpu;
use crate::draw::Painter;
use crate::passes::{Host, Passes};
use crate::swapchain::Swapchain;
use crate::world;

const FRAMES_IN_FLIGHT: usize = 2;

#[derive(Clone, Copy)]
struct Slot {
    commands: vk::CommandBuffer,
    finished: vk::Fence,
    acquired: vk::Semaphore,
    frame: FrameId,
}

pub struct Engine {
    renderer: Renderer<Vulkan>,
    passes: Passes,
    host: Host,
    pool: vk::CommandPool,
    slots: Vec<Slot>,
    turn: usize,
    gpu: Arc<Gpu>,
}

impl Engine {
    pub fn new(gpu: &Arc<Gpu>, screen_format: vk::Format) -> Result<Self> {
        let device = &gpu.device;
        let host_device =
            HostDevice::new(&gpu.instance, gpu.physical, device, gpu.queue).allocator(Arc::clone(&gpu.allocator));
        // SAFETY: the device was created with the requirements, and `gpu` is dropped after the renderer.
        let renderer = unsafe { Vulkan::borrow(host_device) }?;
        let host = Host { world: world::create(), painter: Painter::new(gpu, screen_format, FRAMES_IN_FLIGHT)? };

        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
            .queue_family_index(gpu.queue.family);
        let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        let mut slots = Vec::new();
        // SAFETY: each description is valid.
        let pool = unsafe {
            let pool = device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool)
                .command_buffer_count(FRAMES_IN_FLIGHT as u32);
            for commands in device.allocate_command_buffers(&info)? {
                let (finished, acquired) =
                    (device.create_fence(&signalled, None)?, device.create_semaphore(&Default::default(), None)?);
                slots.push(Slot { commands, finished, acquired, frame: FrameId::default() });
            }
            pool
        };
        Ok(Self { renderer, passes: Passes::new()?, host, pool, slots, turn: 0, gpu: gpu.clone() })
    }

    /// Draws the world as it is after `seconds` into the window.
    pub fn draw(&mut self, swapchain: &mut Swapchain, seconds: f32) -> Result<()> {
        let slot = self.reclaim(self.turn)?;
        let Some(index) = swapchain.acquire(slot.acquired)? else { return Ok(()) };
        let image = &swapchain.images[index];
        let target = self.begin([image.import.desc().width, image.import.desc().height], seconds)?;

        let mut frame = self.renderer.frame();
        let screen = frame.import("screen", &image.import);
        let _ = self.passes.declare(&mut frame, screen);
        self.slots[self.turn].frame = frame.record(target, &mut self.host)?;

        let at = |semaphore, stage| [vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stage)];
        let waits = at(slot.acquired, vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT);
        self.submit(&waits, &at(image.drawn, vk::PipelineStageFlags2::ALL_COMMANDS))?;
        swapchain.present(index)
    }

    /// Draws the first frame with no window.
    pub fn screenshot([width, height]: [u32; 2]) -> Result<RgbaImage> {
        let desc = TextureDesc::new(width, height, Format::Rgba8Srgb);
        let mut engine = Self::new(&Gpu::new(None)?, format_to_vk(desc.format))?;
        let target = engine.begin([width, height], 0.0)?;

        let mut frame = engine.renderer.frame();
        let screen = frame.texture("screen", desc);
        let screen = engine.passes.declare(&mut frame, screen);
        let pixels = frame.read_back("screenshot", screen);
        engine.slots[0].frame = frame.record(target, &mut engine.host)?;

        engine.submit(&[], &[])?;
        engine.reclaim(0)?;
        engine.renderer.poll()?;
        pixels
            .take()
            .and_then(|pixels| RgbaImage::from_raw(width, height, pixels.bytes))
            .context("no picture came back")
    }

    /// Waits for the last frame that used a slot, and tells the renderer that it is over.
    fn reclaim(&self, index: usize) -> Result<Slot> {
        let slot = self.slots[index];
        // SAFETY: the fence follows the slot's frame, and so all frames before it.
        unsafe {
            self.gpu.device.wait_for_fences(&[slot.finished], true, u64::MAX)?;
            self.renderer.backend().retire(slot.frame);
        }
        Ok(slot)
    }

    fn begin(&mut self, size: [u32; 2], seconds: f32) -> Result<Target> {
        world::advance(&mut self.host.world, seconds);
        self.host.painter.start_frame(self.turn, size);
        let commands = self.slots[self.turn].commands;
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the slot's last frame has finished. `submit` follows unless recording fails, which ends the program.
        unsafe {
            self.gpu.device.begin_command_buffer(commands, &info)?;
            Ok(Target::command_buffer(commands))
        }
    }

    fn submit(&mut self, waits: &[vk::SemaphoreSubmitInfo<'_>], signals: &[vk::SemaphoreSubmitInfo<'_>]) -> Result<()> {
        let (device, slot) = (&self.gpu.device, self.slots[self.turn]);
        let commands = [vk::CommandBufferSubmitInfo::default().command_buffer(slot.commands)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(waits)
            .command_buffer_infos(&commands)
            .signal_semaphore_infos(signals);
        self.turn = (self.turn + 1) % FRAMES_IN_FLIGHT;
        // SAFETY: the command buffer is recording, and its fence is not pending.
        unsafe {
            device.end_command_buffer(slot.commands)?;
            device.reset_fences(&[slot.finished])?;
            Ok(device.queue_submit2(self.gpu.queue.raw, &[info], slot.finished)?)
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.gpu.wait_idle();
        // SAFETY: the device is idle.
        unsafe {
            for slot in &self.slots {
                self.gpu.device.destroy_fence(slot.finished, None);
                self.gpu.device.destroy_semaphore(slot.acquired, None);
            }
            self.gpu.device.destroy_command_pool(self.pool, None);
        }
    }
}
