//! Draws to a window. The engine submits the frame's batches itself, to add the swapchain's semaphores to them.

use anyhow::Result;
use ash::vk;
use framewright::{FrameId, Queue};
use framewright_vulkan::Target;
use winit::window::Window;

use crate::engine::Engine;
use crate::swapchain::Swapchain;

const FRAMES_IN_FLIGHT: usize = 2;

struct Slot {
    acquired: vk::Semaphore,
    frame: FrameId,
}

pub struct Presenter {
    pub swapchain: Swapchain,
    pub engine: Engine,
    /// The first is the one that has rested longest.
    slots: Vec<Slot>,
}

impl Presenter {
    pub fn new(engine: Engine, window: Window) -> Result<Self> {
        let mut presenter = Self { swapchain: Swapchain::new(&engine.gpu, window)?, engine, slots: Vec::new() };
        for _ in 0..FRAMES_IN_FLIGHT {
            // SAFETY: the description is valid.
            let acquired = unsafe { presenter.engine.gpu.device.create_semaphore(&Default::default(), None) }?;
            presenter.slots.push(Slot { acquired, frame: FrameId::default() });
        }
        Ok(presenter)
    }

    pub fn draw(&mut self, time: f32) -> Result<()> {
        let Engine { renderer, passes, .. } = &mut self.engine;
        let slot = &mut self.slots[0];
        renderer.wait(slot.frame)?;
        let Some(index) = self.swapchain.acquire(slot.acquired)? else { return Ok(()) };
        let image = &self.swapchain.images[index];

        let mut frame = renderer.frame();
        let screen = frame.import("screen", &image.import);
        passes.declare(&mut frame, screen, time);
        // SAFETY: `submit` follows at once, and `drop` waits for the device.
        slot.frame = frame.record(unsafe { Target::batches() }, &mut ())?;
        self.submit(self.slots[0].acquired, image.drawn)?;
        self.slots.rotate_left(1);
        self.swapchain.present(index)
    }

    fn submit(&self, acquired: vk::Semaphore, drawn: vk::Semaphore) -> Result<()> {
        let gpu = &self.engine.gpu;
        let batches = self.engine.renderer.backend().batches();
        let at = |semaphore, stage| vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stage);
        for (index, batch) in batches.iter().enumerate() {
            let (mut waits, mut signals) = (batch.waits().to_vec(), batch.signals().to_vec());
            if index == 0 {
                waits.push(at(acquired, vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT));
            }
            if index + 1 == batches.len() {
                signals.push(at(drawn, vk::PipelineStageFlags2::ALL_COMMANDS));
            }
            let info = batch.submit_info().wait_semaphore_infos(&waits).signal_semaphore_infos(&signals);
            let queue = if batch.queue() == Queue::Main { gpu.queue } else { gpu.compute_queue };
            // SAFETY: each batch goes to its queue, in order and with its own semaphores.
            unsafe { gpu.device.queue_submit2(queue.raw, &[info], vk::Fence::null()) }?;
        }
        Ok(())
    }
}

impl Drop for Presenter {
    fn drop(&mut self) {
        self.engine.gpu.wait_idle();
        for slot in &self.slots {
            // SAFETY: the device is idle.
            unsafe { self.engine.gpu.device.destroy_semaphore(slot.acquired, None) };
        }
    }
}
