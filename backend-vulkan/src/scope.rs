//! The stages and accesses that each [`Access`] stands for.

use ash::vk::{AccessFlags2 as Does, PipelineStageFlags2 as Stage};
use framewright::{Access, Queue, Stages};

/// One side of a dependency.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    pub stages: Stage,
    pub accesses: Does,
}

const fn stages(one: Stage, other: Stage) -> Stage {
    Stage::from_raw(one.as_raw() | other.as_raw())
}

const fn either(one: Does, other: Does) -> Does {
    Does::from_raw(one.as_raw() | other.as_raw())
}

const SHADER_STAGES: [(Stages, Stage); 8] = [
    (Stages::VERTEX, Stage::VERTEX_SHADER),
    (Stages::FRAGMENT, Stage::FRAGMENT_SHADER),
    (Stages::COMPUTE, Stage::COMPUTE_SHADER),
    (Stages::TESSELLATION, stages(Stage::TESSELLATION_CONTROL_SHADER, Stage::TESSELLATION_EVALUATION_SHADER)),
    (Stages::GEOMETRY, Stage::GEOMETRY_SHADER),
    (Stages::TASK, Stage::TASK_SHADER_EXT),
    (Stages::MESH, Stage::MESH_SHADER_EXT),
    (Stages::RAY_TRACING, Stage::RAY_TRACING_SHADER_KHR),
];

const OTHER_ACCESSES: &[(Access, Stage, Does)] = {
    let tests = stages(Stage::EARLY_FRAGMENT_TESTS, Stage::LATE_FRAGMENT_TESTS);
    let build = Stage::ACCELERATION_STRUCTURE_BUILD_KHR;
    let color = either(Does::COLOR_ATTACHMENT_READ, Does::COLOR_ATTACHMENT_WRITE);
    let depth = either(Does::DEPTH_STENCIL_ATTACHMENT_READ, Does::DEPTH_STENCIL_ATTACHMENT_WRITE);
    let scratch = either(Does::ACCELERATION_STRUCTURE_READ_KHR, Does::ACCELERATION_STRUCTURE_WRITE_KHR);
    &[
        (Access::VERTICES, Stage::VERTEX_ATTRIBUTE_INPUT, Does::VERTEX_ATTRIBUTE_READ),
        (Access::INDICES, Stage::INDEX_INPUT, Does::INDEX_READ),
        (Access::INDIRECT, Stage::DRAW_INDIRECT, Does::INDIRECT_COMMAND_READ),
        (Access::COLOR_ATTACHMENT, Stage::COLOR_ATTACHMENT_OUTPUT, color),
        (Access::DEPTH_ATTACHMENT, tests, depth),
        (Access::DEPTH_TEST, tests, Does::DEPTH_STENCIL_ATTACHMENT_READ),
        (Access::STENCIL_ONLY, tests, depth),
        (Access::DEPTH_ONLY, tests, depth),
        // Vulkan counts every resolve as colour output.
        (Access::DEPTH_RESOLVE, Stage::COLOR_ATTACHMENT_OUTPUT, Does::COLOR_ATTACHMENT_READ),
        (Access::COPY_READ, Stage::ALL_TRANSFER, Does::TRANSFER_READ),
        (Access::COPY_WRITE, Stage::ALL_TRANSFER, Does::TRANSFER_WRITE),
        (Access::HOST_READ, Stage::HOST, Does::HOST_READ),
        (Access::ANY_READ, Stage::ALL_COMMANDS, Does::MEMORY_READ),
        (Access::ANY_WRITE, Stage::ALL_COMMANDS, either(Does::MEMORY_READ, Does::MEMORY_WRITE)),
        (Access::BUILD_INPUT, build, Does::SHADER_READ),
        (Access::BUILD_READ, build, Does::ACCELERATION_STRUCTURE_READ_KHR),
        (Access::BUILD_WRITE, build, Does::ACCELERATION_STRUCTURE_WRITE_KHR),
        (Access::BUILD_SCRATCH, build, scratch),
        // This includes the bit for binding tables, which would need a further extension.
        (Access::BINDING_TABLE, Stage::RAY_TRACING_SHADER_KHR, Does::SHADER_READ),
        (Access::CONDITION, Stage::CONDITIONAL_RENDERING_EXT, Does::CONDITIONAL_RENDERING_READ_EXT),
        (
            Access::SHADING_RATE,
            Stage::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR,
            Does::FRAGMENT_SHADING_RATE_ATTACHMENT_READ_KHR,
        ),
    ]
};

/// The scope of each bit of [`Access`].
const SCOPES: [Scope; u64::BITS as usize] = {
    const fn enter(scopes: &mut [Scope], access: Access, stages: Stage, accesses: Does) -> Access {
        scopes[access.bits().trailing_zeros() as usize] = Scope { stages, accesses };
        access
    }
    let mut scopes = [Scope::NONE; _];
    let mut entered = Access::empty();
    let mut index = 0;
    while index < SHADER_STAGES.len() {
        let (ours, theirs) = SHADER_STAGES[index];
        entered = entered
            .union(enter(&mut scopes, Access::sample(ours), theirs, Does::SHADER_SAMPLED_READ))
            .union(enter(&mut scopes, Access::uniform(ours), theirs, Does::UNIFORM_READ))
            .union(enter(&mut scopes, Access::storage_read(ours), theirs, Does::SHADER_STORAGE_READ))
            .union(enter(&mut scopes, Access::storage_write(ours), theirs, Does::SHADER_STORAGE_WRITE))
            .union(enter(&mut scopes, Access::trace(ours), theirs, Does::ACCELERATION_STRUCTURE_READ_KHR));
        index += 1;
    }
    index = 0;
    while index < OTHER_ACCESSES.len() {
        let (access, stages, accesses) = OTHER_ACCESSES[index];
        entered = entered.union(enter(&mut scopes, access, stages, accesses));
        index += 1;
    }
    assert!(entered.is_all(), "each access needs a scope");
    scopes
};

const WRITES: Does = Does::from_raw(
    Does::SHADER_STORAGE_WRITE.as_raw()
        | Does::COLOR_ATTACHMENT_WRITE.as_raw()
        | Does::DEPTH_STENCIL_ATTACHMENT_WRITE.as_raw()
        | Does::TRANSFER_WRITE.as_raw()
        | Does::ACCELERATION_STRUCTURE_WRITE_KHR.as_raw()
        | Does::MEMORY_WRITE.as_raw(),
);

/// What a queue without graphics can name.
const WITHOUT_GRAPHICS: Access = Access::of_stages(Stages::COMPUTE.union(Stages::RAY_TRACING))
    .union(Access::BUILDS)
    .union(Access::BINDING_TABLE)
    .union(Access::CONDITION)
    .union(Access::INDIRECT)
    .union(Access::COPY_READ)
    .union(Access::COPY_WRITE)
    .union(Access::HOST_READ)
    .union(Access::ANY_READ)
    .union(Access::ANY_WRITE);

impl Scope {
    const NONE: Self = Self { stages: Stage::NONE, accesses: Does::NONE };
    /// Chains to a semaphore, which has already dealt with memory.
    pub const SEMAPHORE: Self = Self { stages: Stage::ALL_COMMANDS, accesses: Does::NONE };

    #[inline]
    pub fn after(mut access: Access, queue: Queue) -> Self {
        let mut scope = Self::NONE;
        if queue == Queue::Compute && !WITHOUT_GRAPHICS.contains(access) {
            // Those accesses are on the main queue, beyond a semaphore.
            access &= WITHOUT_GRAPHICS;
            scope = Self::SEMAPHORE;
        }
        let mut bits = access.bits() & Access::all().bits();
        while bits != 0 {
            let one = SCOPES[bits.trailing_zeros() as usize];
            scope.stages |= one.stages;
            scope.accesses |= one.accesses;
            bits &= bits - 1;
        }
        scope
    }

    #[inline]
    pub fn before(access: Access, queue: Queue) -> Self {
        let scope = Self::after(access, queue);
        Self { accesses: scope.accesses & WRITES, ..scope }
    }
}
