//! Records barriers.

use ash::vk::{self, PipelineStageFlags2 as Stage};
use framewright::backend::{Barrier, Handover, MemoryBarrier, ResourceId};
use framewright::{Access, Layout, Queue};

use crate::gpu::Gpu;
use crate::indirect::IndirectGuard;
use crate::memo::Memo;
use crate::resources::Resources;
use crate::scope::Scope;

/// Where barriers are recorded.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub commands: vk::CommandBuffer,
    pub queue: Queue,
    /// Whether this queue has waited for the other in this frame.
    pub has_waited: bool,
}

/// Lists that keep their capacity from one barrier command to the next.
#[derive(Default)]
pub(crate) struct Barriers {
    images: Vec<vk::ImageMemoryBarrier2<'static>>,
    buffers: Vec<vk::BufferMemoryBarrier2<'static>>,
    pub memo: Memo,
    pub indirect: IndirectGuard,
}

impl Barriers {
    #[inline]
    pub fn record(
        &mut self,
        gpu: &Gpu,
        resources: &Resources,
        site: Site,
        memory: Option<MemoryBarrier>,
        barriers: &[Barrier],
    ) {
        if gpu.is_nvidia() && self.indirect.is_due_before(site.queue, memory, barriers) {
            full_barrier(gpu, site.commands, site.queue);
        }
        if memory.is_none()
            && !barriers.is_empty()
            && let Some(images) = self.memo.recall(barriers, site.queue, site.has_waited)
        {
            return emit(gpu, site.commands, &[], &[], images);
        }
        self.translate(gpu, resources, site, memory, barriers);
    }

    fn translate(
        &mut self,
        gpu: &Gpu,
        resources: &Resources,
        site: Site,
        memory: Option<MemoryBarrier>,
        barriers: &[Barrier],
    ) {
        let mut global = memory.map(|memory| global(memory.before, memory.after, site.queue));
        // The parts of one command are not ordered among themselves, so transitions chain to these stages.
        let mut chain = global.map_or(Stage::NONE, |global| global.src_stage_mask);
        let transitions = |barrier: &Barrier| barrier.from != barrier.to;
        if let Some(flush) = global.take_if(|all| !all.src_access_mask.is_empty() && barriers.iter().any(transitions)) {
            chain = if flush.dst_stage_mask.is_empty() { chain } else { flush.dst_stage_mask };
            emit(gpu, site.commands, &[flush.dst_stage_mask(chain)], &[], &[]);
        }

        self.images.clear();
        self.buffers.clear();
        let mut shows_host = false;
        for barrier in barriers {
            let (mut before, mut after) =
                (Scope::before(barrier.before, site.queue), Scope::after(barrier.after, site.queue));
            let mut families = [vk::QUEUE_FAMILY_IGNORED; 2];
            if let Some(handover) = barrier.handover {
                let [here, there] = [site.queue, site.queue.other()].map(|queue| gpu.queue(queue).family);
                match handover {
                    // Within a family the semaphore is enough, and the other half changes the layout.
                    Handover::Release if here == there => continue,
                    Handover::Acquire if here == there => before = Scope::SEMAPHORE,
                    // A transfer between families cannot name the host's stage.
                    Handover::Release => {
                        before = Scope::before(barrier.before - Access::HOST_READ, site.queue);
                        (after, families) = (Scope::SEMAPHORE, [here, there]);
                    }
                    Handover::Acquire => {
                        shows_host |= barrier.after.contains(Access::HOST_READ);
                        after = Scope::after(barrier.after - Access::HOST_READ, site.queue);
                        (before, families) = (Scope::SEMAPHORE, [there, here]);
                    }
                }
                if after.stages.is_empty() {
                    after = Scope::SEMAPHORE;
                }
            }
            match barrier.resource {
                ResourceId::Texture(texture) => {
                    if transitions(barrier) {
                        before.stages |= chain;
                        if before.stages.is_empty() && site.has_waited {
                            before = Scope::SEMAPHORE;
                        }
                        // Whoever uses it next needs a stage to chain to.
                        if after.stages.is_empty() && barrier.to != Layout::Present {
                            after = Scope::SEMAPHORE;
                        }
                    }
                    let texture = &resources.textures[texture];
                    self.images.push(vk::ImageMemoryBarrier2 {
                        src_stage_mask: before.stages,
                        src_access_mask: before.accesses,
                        dst_stage_mask: after.stages,
                        dst_access_mask: after.accesses,
                        old_layout: texture.layout(barrier.from),
                        new_layout: texture.layout(if barrier.to == Layout::Undefined {
                            Layout::General
                        } else {
                            barrier.to
                        }),
                        src_queue_family_index: families[0],
                        dst_queue_family_index: families[1],
                        image: texture.raw,
                        subresource_range: texture.barrier_range(barrier.range),
                        ..Default::default()
                    });
                }
                ResourceId::Buffer(buffer) => self.buffers.push(vk::BufferMemoryBarrier2 {
                    src_stage_mask: before.stages,
                    src_access_mask: before.accesses,
                    dst_stage_mask: after.stages,
                    dst_access_mask: after.accesses,
                    src_queue_family_index: families[0],
                    dst_queue_family_index: families[1],
                    buffer: resources.buffers[buffer].raw,
                    size: vk::WHOLE_SIZE,
                    ..Default::default()
                }),
            }
        }
        if global.is_some() || !self.images.is_empty() || !self.buffers.is_empty() {
            emit(gpu, site.commands, global.as_slice(), &self.buffers, &self.images);
        }
        if shows_host {
            show_host(gpu, site.commands, Access::ANY_WRITE);
        }
        if memory.is_none()
            && self.images.len() == barriers.len()
            && barriers.iter().all(|barrier| barrier.handover.is_none())
        {
            self.memo.note(barriers, site.queue, site.has_waited, &self.images);
        }
    }
}

/// Makes all later commands wait for all earlier ones, and see what they wrote.
pub(crate) fn full_barrier(gpu: &Gpu, commands: vk::CommandBuffer, queue: Queue) {
    emit(gpu, commands, &[global(Access::ANY_WRITE, Access::ANY_WRITE, queue)], &[], &[]);
}

/// Lets the CPU see what `writes` have written, once the frame has finished.
pub(crate) fn show_host(gpu: &Gpu, commands: vk::CommandBuffer, writes: Access) {
    emit(gpu, commands, &[global(writes, Access::HOST_READ, Queue::Main)], &[], &[]);
}

#[inline]
fn global(before: Access, after: Access, queue: Queue) -> vk::MemoryBarrier2<'static> {
    let (before, after) = (Scope::before(before, queue), Scope::after(after, queue));
    vk::MemoryBarrier2::default()
        .src_stage_mask(before.stages)
        .src_access_mask(before.accesses)
        .dst_stage_mask(after.stages)
        .dst_access_mask(after.accesses)
}

#[inline]
fn emit(
    gpu: &Gpu,
    commands: vk::CommandBuffer,
    memory: &[vk::MemoryBarrier2<'_>],
    buffers: &[vk::BufferMemoryBarrier2<'_>],
    images: &[vk::ImageMemoryBarrier2<'_>],
) {
    // Drivers that copy the command allocate for each array that is not null, even an empty one.
    let mut info = vk::DependencyInfo::default();
    if !memory.is_empty() {
        info = info.memory_barriers(memory);
    }
    if !buffers.is_empty() {
        info = info.buffer_memory_barriers(buffers);
    }
    if !images.is_empty() {
        info = info.image_memory_barriers(images);
    }
    // SAFETY: the command buffer is recording outside a render pass, and the stages are ones that its queue has.
    unsafe { gpu.device.cmd_pipeline_barrier2(commands, &info) }
}
