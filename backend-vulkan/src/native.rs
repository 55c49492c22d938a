//! What native passes record with, on this thread or on several.

use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;
use framewright::backend::{Backend, Job, NativeSetup};
use framewright::{Queue, Result, TargetFormats};
use smallvec::SmallVec;

use crate::commands::{self, CommandPools};
use crate::format::{depth_stencil_formats, format_to_vk, rect, sample_count};
use crate::gpu::Gpu;
use crate::rendering::set_viewport;

/// What a native pass records with.
///
/// In a raster pass the render pass is open, and the dynamic viewport and scissor are set to its area.
pub struct Context {
    gpu: Arc<Gpu>,
    commands: vk::CommandBuffer,
    setup: Option<NativeSetup>,
}

impl Context {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Self {
        Self { gpu: gpu.clone(), commands: vk::CommandBuffer::null(), setup: None }
    }

    #[inline]
    pub(crate) fn enter(&mut self, commands: vk::CommandBuffer, setup: NativeSetup) -> &Self {
        (self.commands, self.setup) = (commands, Some(setup));
        self
    }

    /// The command buffer, which is recording. The pass may leave any state bound.
    #[inline]
    pub fn command_buffer(&self) -> vk::CommandBuffer {
        self.commands
    }

    /// The device.
    #[inline]
    pub fn device(&self) -> &ash::Device {
        &self.gpu.device
    }

    /// The queue that the commands will run on.
    pub fn queue(&self) -> Queue {
        self.setup.map_or(Queue::Main, |setup| setup.queue)
    }

    /// The area of the render pass that is open, if one is.
    pub fn render_area(&self) -> Option<vk::Rect2D> {
        self.setup?.rendering.map(|(_, area)| rect(area))
    }
}

/// A parallel pass, ready to be replayed.
#[derive(Clone, Copy, Default)]
pub(crate) struct RecordedJob {
    pub commands: vk::CommandBuffer,
    pub is_indirect: bool,
}

/// Records each job into a secondary command buffer, on this thread and up to `threads - 1` others.
pub(crate) fn record_jobs<B: Backend<Context = Context>>(
    gpu: &Arc<Gpu>,
    pools: &mut Vec<CommandPools>,
    jobs: &mut [Job<'_, B>],
    threads: usize,
    recorded: &mut Vec<RecordedJob>,
) -> Result<()> {
    let threads = threads.min(jobs.len()).max(1);
    if pools.len() < threads {
        pools.resize_with(threads, CommandPools::default);
    }
    recorded.clear();
    recorded.resize(jobs.len(), RecordedJob::default());

    let queue = Mutex::new(jobs.iter_mut().zip(recorded));
    let take = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = |pools: &mut CommandPools| {
        let mut context = Context::new(gpu);
        std::iter::from_fn(take).try_for_each(|(job, recorded)| {
            let commands = begin_secondary(gpu, pools, job.setup)?;
            *recorded = RecordedJob { commands, is_indirect: job.setup.is_indirect };
            (job.body)(context.enter(commands, job.setup));
            commands::end(gpu, commands)
        })
    };
    let (ours, others) = pools[..threads].split_at_mut(1);
    std::thread::scope(|scope| {
        // If a thread cannot start, the rest take its share.
        let spawn = |pools| std::thread::Builder::new().spawn_scoped(scope, || work(pools)).ok();
        let workers: Vec<_> = others.iter_mut().filter_map(spawn).collect();
        let outcome = work(&mut ours[0]);
        let joined =
            workers.into_iter().map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.fold(outcome, Result::and)
    })
}

fn begin_secondary(gpu: &Arc<Gpu>, pools: &mut CommandPools, setup: NativeSetup) -> Result<vk::CommandBuffer> {
    let mut flags = vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT;
    let mut inheritance = vk::CommandBufferInheritanceInfo::default();
    let colors: SmallVec<[_; TargetFormats::MAX_COLORS]>;
    let mut rendering;
    if let Some((formats, _)) = setup.rendering {
        colors = formats.colors().iter().copied().map(format_to_vk).collect();
        let [depth, stencil] = depth_stencil_formats(formats.depth());
        rendering = vk::CommandBufferInheritanceRenderingInfo::default()
            .view_mask(formats.view_mask())
            .color_attachment_formats(&colors)
            .depth_attachment_format(depth)
            .stencil_attachment_format(stencil)
            .rasterization_samples(sample_count(formats.samples()));
        inheritance = inheritance.push_next(&mut rendering);
        flags |= vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE;
    }
    let info = vk::CommandBufferBeginInfo::default().flags(flags).inheritance_info(&inheritance);
    let commands = pools.begin(gpu, setup.queue, vk::CommandBufferLevel::SECONDARY, &info)?;
    if let Some((_, area)) = setup.rendering {
        set_viewport(gpu, commands, area, area);
    }
    Ok(commands)
}
