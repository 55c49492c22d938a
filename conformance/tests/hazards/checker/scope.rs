//! Synchronization scopes and access scopes, as the specification defines them.

use ash::vk::{AccessFlags2 as Does, PipelineStageFlags2 as Stage};

const GRAPHICS_ORDER: [Stage; 8] = [
    Stage::DRAW_INDIRECT,
    Stage::INDEX_INPUT,
    Stage::VERTEX_ATTRIBUTE_INPUT,
    Stage::VERTEX_SHADER,
    Stage::EARLY_FRAGMENT_TESTS,
    Stage::FRAGMENT_SHADER,
    Stage::LATE_FRAGMENT_TESTS,
    Stage::COLOR_ATTACHMENT_OUTPUT,
];
const COMPUTE_ORDER: [Stage; 2] = [Stage::DRAW_INDIRECT, Stage::COMPUTE_SHADER];

const GRAPHICS: Stage = union(&GRAPHICS_ORDER);
const TRANSFERS: Stage = union(&[Stage::COPY, Stage::BLIT, Stage::RESOLVE, Stage::CLEAR]);
/// Follows all other stages, so only a scope of all commands waits for it.
const END: Stage = Stage::BOTTOM_OF_PIPE;
const DEVICE: Stage = union(&[GRAPHICS, TRANSFERS, Stage::COMPUTE_SHADER, END]);

/// The stages that a queue without graphics supports.
pub const WITHOUT_GRAPHICS: Stage = union(&[
    union(&COMPUTE_ORDER),
    TRANSFERS,
    Stage::ALL_TRANSFER,
    Stage::ALL_COMMANDS,
    Stage::TOP_OF_PIPE,
    Stage::BOTTOM_OF_PIPE,
    Stage::HOST,
]);

const WRITES: Does = Does::from_raw(
    Does::SHADER_STORAGE_WRITE.as_raw()
        | Does::COLOR_ATTACHMENT_WRITE.as_raw()
        | Does::DEPTH_STENCIL_ATTACHMENT_WRITE.as_raw()
        | Does::TRANSFER_WRITE.as_raw(),
);

const fn union(stages: &[Stage]) -> Stage {
    match stages {
        [] => Stage::NONE,
        [first, rest @ ..] => Stage::from_raw(first.as_raw() | union(rest).as_raw()),
    }
}

pub fn is_write(access: Does) -> bool {
    access.intersects(WRITES)
}

/// The two masks of one side of a barrier.
#[derive(Clone, Copy, Debug, Default)]
pub struct Masks {
    pub stages: Stage,
    pub accesses: Does,
}

impl Masks {
    /// A semaphore operation covers every access in its stages.
    pub fn of_semaphore(stages: Stage) -> Self {
        Self { stages, accesses: Does::MEMORY_READ | Does::MEMORY_WRITE }
    }
}

/// One side of a dependency, with shorthands spelled out.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    /// The synchronization scope, which takes in logically earlier or later stages.
    pub ordered: Stage,
    /// The stages of the access scope, which does not.
    stages: Stage,
    accesses: Does,
}

impl Scope {
    pub fn first(masks: Masks) -> Self {
        let mut scope = Self::named(masks);
        if masks.stages.contains(Stage::BOTTOM_OF_PIPE) {
            scope.ordered = DEVICE;
        }
        for order in [&GRAPHICS_ORDER[..], &COMPUTE_ORDER] {
            if let Some(last) = order.iter().rposition(|&stage| scope.stages.contains(stage)) {
                scope.ordered |= union(&order[..last]);
            }
        }
        scope
    }

    pub fn second(masks: Masks) -> Self {
        let mut scope = Self::named(masks);
        scope.ordered |= if masks.stages.contains(Stage::TOP_OF_PIPE) { DEVICE } else { END };
        for order in [&GRAPHICS_ORDER[..], &COMPUTE_ORDER] {
            if let Some(first) = order.iter().position(|&stage| scope.stages.contains(stage)) {
                scope.ordered |= union(&order[first..]);
            }
        }
        scope
    }

    fn named(Masks { mut stages, mut accesses }: Masks) -> Self {
        const VERTEX_INPUT: Stage = union(&[Stage::INDEX_INPUT, Stage::VERTEX_ATTRIBUTE_INPUT]);
        const SHADER_READS: Does =
            Does::from_raw(Does::SHADER_SAMPLED_READ.as_raw() | Does::SHADER_STORAGE_READ.as_raw());
        for (shorthand, meaning) in [
            (Stage::ALL_COMMANDS, DEVICE),
            (Stage::ALL_GRAPHICS, GRAPHICS),
            (Stage::ALL_TRANSFER, TRANSFERS),
            (Stage::VERTEX_INPUT, VERTEX_INPUT),
            (Stage::PRE_RASTERIZATION_SHADERS, Stage::VERTEX_SHADER),
        ] {
            if stages.contains(shorthand) {
                stages = stages & !shorthand | meaning;
            }
        }
        for (shorthand, meaning) in [
            (Does::SHADER_READ, SHADER_READS),
            (Does::SHADER_WRITE, Does::SHADER_STORAGE_WRITE),
            (Does::MEMORY_WRITE, WRITES),
            (Does::MEMORY_READ, !WRITES),
        ] {
            if accesses.contains(shorthand) {
                accesses |= meaning;
            }
        }
        Self { ordered: stages, stages, accesses }
    }

    /// Whether the access scope holds this access.
    pub fn holds(&self, stage: Stage, access: Does) -> bool {
        self.stages.contains(stage) && self.accesses.contains(access)
    }

    pub fn is_all_commands(&self) -> bool {
        self.ordered.contains(DEVICE)
    }
}
