//! Synchronization scopes and access scopes, as the specification defines them.

use ash::vk::{AccessFlags2 as Does, PipelineStageFlags2 as Stage};

const PRIMITIVE_ORDER: &[Stage] = &[
    Stage::DRAW_INDIRECT,
    Stage::INDEX_INPUT,
    Stage::VERTEX_ATTRIBUTE_INPUT,
    Stage::VERTEX_SHADER,
    Stage::TESSELLATION_CONTROL_SHADER,
    Stage::TESSELLATION_EVALUATION_SHADER,
    Stage::GEOMETRY_SHADER,
    Stage::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR,
    Stage::EARLY_FRAGMENT_TESTS,
    Stage::FRAGMENT_SHADER,
    Stage::LATE_FRAGMENT_TESTS,
    Stage::COLOR_ATTACHMENT_OUTPUT,
];
const MESH_ORDER: &[Stage] = &[
    Stage::DRAW_INDIRECT,
    Stage::TASK_SHADER_EXT,
    Stage::MESH_SHADER_EXT,
    Stage::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR,
    Stage::EARLY_FRAGMENT_TESTS,
    Stage::FRAGMENT_SHADER,
    Stage::LATE_FRAGMENT_TESTS,
    Stage::COLOR_ATTACHMENT_OUTPUT,
];
const COMPUTE_ORDER: &[Stage] = &[Stage::DRAW_INDIRECT, Stage::COMPUTE_SHADER];
const RAY_TRACING_ORDER: &[Stage] = &[Stage::DRAW_INDIRECT, Stage::RAY_TRACING_SHADER_KHR];
/// The logical order of each pipeline. A stage that is in none of them has no order with any other.
const ORDERS: [&[Stage]; 4] = [PRIMITIVE_ORDER, MESH_ORDER, COMPUTE_ORDER, RAY_TRACING_ORDER];

/// The stages that a draw can run.
pub const GRAPHICS: Stage = union(&[union(PRIMITIVE_ORDER), union(MESH_ORDER), Stage::CONDITIONAL_RENDERING_EXT]);
/// The stages that commands outside a render pass can run, other than transfers.
pub const DISPATCHED: Stage = union(&[
    union(COMPUTE_ORDER),
    union(RAY_TRACING_ORDER),
    Stage::CONDITIONAL_RENDERING_EXT,
    Stage::ACCELERATION_STRUCTURE_BUILD_KHR,
    Stage::COMMAND_PREPROCESS_NV,
]);
const TRANSFERS: Stage = union(&[Stage::COPY, Stage::BLIT, Stage::RESOLVE, Stage::CLEAR]);
/// Follows all other stages, so only a scope of all commands waits for it.
const END: Stage = Stage::BOTTOM_OF_PIPE;
const DEVICE: Stage = union(&[GRAPHICS, TRANSFERS, DISPATCHED, END]);

/// The stages that a queue without graphics supports.
pub const WITHOUT_GRAPHICS: Stage = union(&[
    DISPATCHED,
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
        | Does::TRANSFER_WRITE.as_raw()
        | Does::ACCELERATION_STRUCTURE_WRITE_KHR.as_raw()
        | Does::COMMAND_PREPROCESS_WRITE_NV.as_raw(),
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
        for order in ORDERS {
            if let Some(last) = order.iter().rposition(|&stage| scope.stages.contains(stage)) {
                scope.ordered |= union(&order[..last]);
            }
        }
        scope
    }

    pub fn second(masks: Masks) -> Self {
        let mut scope = Self::named(masks);
        scope.ordered |= if masks.stages.contains(Stage::TOP_OF_PIPE) { DEVICE } else { END };
        for order in ORDERS {
            if let Some(first) = order.iter().position(|&stage| scope.stages.contains(stage)) {
                scope.ordered |= union(&order[first..]);
            }
        }
        scope
    }

    fn named(Masks { mut stages, mut accesses }: Masks) -> Self {
        const VERTEX_INPUT: Stage = union(&[Stage::INDEX_INPUT, Stage::VERTEX_ATTRIBUTE_INPUT]);
        const PRE_RASTERIZATION: Stage = union(&[
            Stage::VERTEX_SHADER,
            Stage::TESSELLATION_CONTROL_SHADER,
            Stage::TESSELLATION_EVALUATION_SHADER,
            Stage::GEOMETRY_SHADER,
            Stage::TASK_SHADER_EXT,
            Stage::MESH_SHADER_EXT,
        ]);
        const SHADER_READS: Does = Does::from_raw(
            Does::SHADER_SAMPLED_READ.as_raw()
                | Does::SHADER_STORAGE_READ.as_raw()
                | Does::SHADER_BINDING_TABLE_READ_KHR.as_raw(),
        );
        for (shorthand, meaning) in [
            (Stage::ALL_COMMANDS, DEVICE),
            (Stage::ALL_GRAPHICS, GRAPHICS),
            (Stage::ALL_TRANSFER, TRANSFERS),
            (Stage::VERTEX_INPUT, VERTEX_INPUT),
            (Stage::PRE_RASTERIZATION_SHADERS, PRE_RASTERIZATION),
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
