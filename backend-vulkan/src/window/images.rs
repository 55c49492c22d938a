//! One swapchain's images, and the semaphores that acquire and present them.

use std::sync::Arc;

use ash::vk;
use framewright::{Access, ErrorKind, Layout, Queue, Result, State, TextureDesc, Usage};

use super::surface::Chain;
use crate::commands::{self, CommandPools};
use crate::error::{During, failure};
use crate::gpu::{Gpu, Owned};
use crate::idle;
use crate::import::{Owner, TextureImport};

/// The stage at which the queue waits for an acquired image.
const FIRST_USE: vk::PipelineStageFlags2 = vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT;

pub(super) struct Image {
    pub import: TextureImport,
    /// Makes the image fit to present, in case no frame touches it.
    prepare: vk::CommandBuffer,
    prepared: Owned<vk::Fence>,
    acquired: Owned<vk::Semaphore>,
    drawn: Owned<vk::Semaphore>,
}

pub(super) struct Images {
    pub each: Vec<Image>,
    /// For the next acquire, which does not know its image yet.
    spare: Owned<vk::Semaphore>,
    /// Marks the end of the queue's work.
    idle: Owned<vk::Fence>,
    /// Whether `idle` was submitted, and has not been seen signalled since.
    is_marked: bool,
    pools: CommandPools,
    chain: Arc<Chain>,
    gpu: Arc<Gpu>,
}

impl Drop for Images {
    fn drop(&mut self) {
        if self.await_queue().is_err_and(|error| error.kind() == ErrorKind::Timeout) {
            // The queue may still be using any of this, so none of it can ever be destroyed.
            std::mem::forget((std::mem::take(&mut self.each), std::mem::take(&mut self.pools), self.chain.clone()));
            self.spare.leak();
            self.idle.leak();
            return;
        }
        let _guard = self.gpu.lock_queues();
        // Vulkan 1.3 has no other way to learn that a present is done with its semaphore.
        // SAFETY: the lock keeps the renderer off the queue.
        let _ = unsafe { self.gpu.device.queue_wait_idle(self.gpu.main.raw) };
    }
}

impl Images {
    pub fn new(gpu: &Arc<Gpu>, chain: Arc<Chain>, desc: TextureDesc, usage: Usage) -> Result<Self> {
        // SAFETY: the default description is valid.
        let semaphore =
            || gpu.own(unsafe { gpu.device.create_semaphore(&Default::default(), None) }, "make a semaphore");
        let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        // SAFETY: the chain is alive.
        let raws = unsafe { chain.api.get_swapchain_images(chain.raw) }.during("list a swapchain's images")?;
        // SAFETY: the description is valid.
        let fence = || gpu.own(unsafe { gpu.device.create_fence(&signalled, None) }, "make a fence");
        let (spare, idle, pools) = (semaphore()?, fence()?, CommandPools::default());
        let mut images = Self { each: Vec::new(), spare, idle, is_marked: false, pools, chain, gpu: gpu.clone() };
        for raw in raws {
            // Ending where it starts, a frame can be followed by another before the present.
            let exit = State::new(Access::COLOR_ATTACHMENT, Layout::Present);
            // SAFETY: the image is as described, its owner keeps it alive, and its turn lasts only while it is acquired.
            let import = unsafe { TextureImport::new(raw, desc, usage, State::ACQUIRED, exit) };
            let image = Image {
                import: import.owned_by(Owner { gpu: gpu.clone(), _keep: images.chain.clone() }),
                prepare: record_prepare(gpu, &mut images.pools, raw)?,
                prepared: fence()?,
                acquired: semaphore()?,
                drawn: semaphore()?,
            };
            images.each.push(image);
        }
        Ok(images)
    }

    /// Waits, for no longer than the timeout, until the main queue has done all that it was given.
    pub fn await_queue(&mut self) -> Result<()> {
        // An earlier wait that timed out has left the fence pending.
        self.await_mark()?;
        let guard = self.gpu.lock_queues();
        // SAFETY: the fence is not pending, and the lock keeps the renderer off the queue.
        unsafe { idle::mark_end(&self.gpu.device, self.gpu.main.raw, self.idle.raw) }.during("submit a fence")?;
        drop(guard);
        self.is_marked = true;
        self.await_mark()
    }

    fn await_mark(&mut self) -> Result<()> {
        if self.is_marked {
            // SAFETY: the fence is this device's.
            unsafe { self.gpu.device.wait_for_fences(&[self.idle.raw], true, self.gpu.timeout.nanoseconds()) }
                .during("wait for the queue")?;
            self.is_marked = false;
        }
        Ok(())
    }

    /// Acquires an image and makes the queue wait for it, unless the chain is out of date.
    ///
    /// A submission of its own consumes the semaphore, so nothing depends on a frame coming.
    pub fn acquire(&mut self) -> Result<Option<u32>> {
        let (gpu, chain) = (&self.gpu, &self.chain);
        let timeout = gpu.timeout.nanoseconds();
        // SAFETY: no other image is acquired, and the spare semaphore's last wait is over.
        let index = match unsafe { chain.api.acquire_next_image(chain.raw, timeout, self.spare.raw, vk::Fence::null()) }
        {
            Ok((index, _is_suboptimal)) => index,
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => return Ok(None),
            Err(code) => return Err(failure(code, "acquire an image")),
        };
        let image = &mut self.each[index as usize];
        let waits = [vk::SemaphoreSubmitInfo::default().semaphore(self.spare.raw).stage_mask(FIRST_USE)];
        let commands = [vk::CommandBufferSubmitInfo::default().command_buffer(image.prepare)];
        let work = vk::SubmitInfo2::default().wait_semaphore_infos(&waits).command_buffer_infos(&commands);
        // SAFETY: once the fence is signalled, this image's commands and old semaphore are free.
        unsafe {
            gpu.device.wait_for_fences(&[image.prepared.raw], true, timeout).during("wait for an image")?;
            gpu.device.reset_fences(&[image.prepared.raw]).during("reset a fence")?;
            gpu.submit(Queue::Main, work, image.prepared.raw)?;
        }
        std::mem::swap(&mut self.spare, &mut image.acquired);
        Ok(Some(index))
    }

    /// Returns whether the chain can still be used.
    pub fn present(&mut self, index: u32) -> Result<bool> {
        self.each[index as usize].import.end_turn();
        // A software driver copies the picture as it presents, and would wait for it with no timeout.
        if self.gpu.is_software() {
            self.await_queue()?;
        }
        let (gpu, image) = (&self.gpu, &self.each[index as usize]);
        let (drawn, chains, indices) = ([image.drawn.raw], [self.chain.raw], [index]);
        let signal =
            vk::SemaphoreSubmitInfo::default().semaphore(drawn[0]).stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS);
        let info = vk::PresentInfoKHR::default().wait_semaphores(&drawn).swapchains(&chains).image_indices(&indices);
        // SAFETY: the image has been acquired since its semaphore was last awaited, and is in the layout to present.
        let outcome = unsafe {
            gpu.submit(Queue::Main, vk::SubmitInfo2::default().signal_semaphore_infos(&[signal]), vk::Fence::null())?;
            let _guard = gpu.lock_queues();
            self.chain.api.queue_present(gpu.main.raw, &info)
        };
        match outcome {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(false),
            outcome => outcome.map(|_is_suboptimal| true).during("present"),
        }
    }
}

fn record_prepare(gpu: &Arc<Gpu>, pools: &mut CommandPools, image: vk::Image) -> Result<vk::CommandBuffer> {
    let whole =
        vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1);
    let barriers = [vk::ImageMemoryBarrier2::default()
        .src_stage_mask(FIRST_USE)
        .dst_stage_mask(FIRST_USE)
        .new_layout(vk::ImageLayout::PRESENT_SRC_KHR)
        .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .image(image)
        .subresource_range(whole)];
    let commands = pools.begin(gpu, Queue::Main, vk::CommandBufferLevel::PRIMARY, &Default::default())?;
    // SAFETY: the command buffer is recording, and the image is alive.
    unsafe {
        gpu.device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&barriers))
    };
    commands::end(gpu, commands).map(|()| commands)
}
