//! The barriers that a careful programmer would write, worked out before the first frame.
//!
//! Only a change of layout gets an image barrier; all else goes into one barrier on memory. A step joins the batch of
//! the steps before it if it needs nothing of theirs.

use framewright::Load;
use framewright_vulkan::ash::vk::{self, AccessFlags2 as Does, PipelineStageFlags2 as Stage};

use super::names;
use crate::cpu::workload::{Access, BufferAccess, Claim, Script, Step};

/// What is recorded before a step.
#[derive(Default)]
pub struct Batch {
    memory: Option<vk::MemoryBarrier2<'static>>,
    images: Vec<vk::ImageMemoryBarrier2<'static>>,
}

impl Batch {
    /// An empty list stays null, since Mesa allocates a copy of any other.
    #[inline]
    pub fn info(&self) -> vk::DependencyInfo<'_> {
        let info = vk::DependencyInfo::default();
        let info = if self.memory.is_some() { info.memory_barriers(self.memory.as_slice()) } else { info };
        if self.images.is_empty() { info } else { info.image_memory_barriers(&self.images) }
    }

    /// An upload itself needs no barrier, since the CPU has waited for the frame before.
    fn show_uploads(&mut self) {
        let readers = Stage::VERTEX_INPUT | Stage::FRAGMENT_SHADER | Stage::COMPUTE_SHADER;
        let reads = Does::VERTEX_ATTRIBUTE_READ | Does::INDEX_READ | Does::UNIFORM_READ;
        self.add_memory((Stage::ALL_TRANSFER, Does::TRANSFER_WRITE), (readers, reads));
    }

    fn add_memory(&mut self, before: Scope, after: Scope) {
        let memory = self.memory.get_or_insert_default();
        memory.src_stage_mask |= before.0;
        memory.src_access_mask |= before.1;
        memory.dst_stage_mask |= after.0;
        memory.dst_access_mask |= after.1;
    }
}

type Scope = (Stage, Does);

#[derive(Clone, Copy, Default)]
struct ImageState {
    layout: vk::ImageLayout,
    written: Scope,
    written_layer: u16,
    /// The stages that have waited for that write.
    readers: Stage,
    /// The last step of this turn that used it.
    last_step: Option<usize>,
}

/// A batch or none for each step of each turn.
pub fn plan(script: &Script, images: &[vk::Image]) -> Vec<Vec<Option<Batch>>> {
    let mut states = vec![ImageState::default(); images.len()];
    let mut has_uploaded = false;
    let plan_turn = |steps: &Vec<Step>| {
        let mut batches: Vec<Option<Batch>> = steps.iter().map(|_| None).collect();
        let mut open = 0;
        states.iter_mut().for_each(|state| state.last_step = None);
        for (index, step) in steps.iter().enumerate() {
            let state = |claim: &Claim| &states[claim.part.image.0];
            let waiting: Vec<_> = step.images.iter().filter(|claim| needs_barrier(state(claim), claim, step)).collect();
            if has_uploaded || waiting.iter().any(|claim| state(claim).last_step >= Some(open)) {
                open = index;
            }
            for claim in waiting {
                add(batches[open].get_or_insert_default(), state(claim), claim, step, images);
            }
            if has_uploaded {
                batches[open].get_or_insert_default().show_uploads();
            }
            has_uploaded = step.buffers.iter().any(|(_, access)| *access == BufferAccess::Upload);
            step.images.iter().for_each(|claim| note(&mut states[claim.part.image.0], claim, step, Some(index)));
        }
        batches
    };
    script.turns.iter().map(plan_turn).collect()
}

fn needs_barrier(state: &ImageState, claim: &Claim, step: &Step) -> bool {
    let after = scope(claim, step);
    let is_next_layer =
        state.written == after && state.readers.is_empty() && claim.part.range.layer > state.written_layer;
    let has_hazard = if claim.writes() { !is_next_layer } else { !state.readers.contains(after.0) };
    has_hazard || state.layout != names::layout(claim.part, claim.layout)
}

fn add(batch: &mut Batch, state: &ImageState, claim: &Claim, step: &Step, images: &[vk::Image]) {
    let (before, after) = ((state.written.0 | state.readers, state.written.1), scope(claim, step));
    let (layout, whole) = (names::layout(claim.part, claim.layout), claim.part.whole);
    if layout == state.layout {
        return batch.add_memory(before, after);
    }
    batch.images.push(vk::ImageMemoryBarrier2 {
        src_stage_mask: before.0,
        src_access_mask: before.1,
        old_layout: state.layout,
        dst_stage_mask: after.0,
        dst_access_mask: after.1,
        new_layout: layout,
        image: images[claim.part.image.0],
        subresource_range: names::range(whole, whole.whole()),
        ..Default::default()
    });
}

fn note(state: &mut ImageState, claim: &Claim, step: &Step, last_step: Option<usize>) {
    let (layout, after) = (names::layout(claim.part, claim.layout), scope(claim, step));
    *state = match claim.writes() {
        true => ImageState {
            layout,
            written: after,
            written_layer: claim.part.range.layer,
            readers: Stage::NONE,
            last_step,
        },
        false if layout == state.layout => ImageState { readers: state.readers | after.0, last_step, ..*state },
        false => ImageState { layout, readers: after.0, last_step, ..*state },
    };
}

fn scope(claim: &Claim, step: &Step) -> Scope {
    let shader = if step.is_compute() { Stage::COMPUTE_SHADER } else { Stage::FRAGMENT_SHADER };
    let tests = Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS;
    let scopes = claim.accesses.iter().map(|access| match access {
        Access::Sample => (shader, Does::SHADER_SAMPLED_READ),
        Access::StorageRead => (shader, Does::SHADER_STORAGE_READ),
        Access::StorageWrite => (shader, Does::SHADER_STORAGE_WRITE),
        Access::Color(Load::Keep) => {
            (Stage::COLOR_ATTACHMENT_OUTPUT, Does::COLOR_ATTACHMENT_READ | Does::COLOR_ATTACHMENT_WRITE)
        }
        Access::Color(_) => (Stage::COLOR_ATTACHMENT_OUTPUT, Does::COLOR_ATTACHMENT_WRITE),
        Access::Depth => (tests, Does::DEPTH_STENCIL_ATTACHMENT_READ | Does::DEPTH_STENCIL_ATTACHMENT_WRITE),
        Access::DepthTest => (tests, Does::DEPTH_STENCIL_ATTACHMENT_READ),
        Access::CopyRead => (Stage::ALL_TRANSFER, Does::TRANSFER_READ),
        Access::CopyWrite => (Stage::ALL_TRANSFER, Does::TRANSFER_WRITE),
    });
    scopes.fold(Scope::default(), |all, one| (all.0 | one.0, all.1 | one.1))
}
