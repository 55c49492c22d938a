//! What a native pass can do to a resource other than an attachment: how it is declared, and what Vulkan makes of it.

use ash::vk::{AccessFlags2 as Does, BufferUsageFlags as For, PipelineStageFlags2 as Stage};
use framewright::{Access, Buffer, Handle, Pass, Stages, kind};

use crate::checker::Effect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shader {
    Vertex,
    Tessellation,
    Geometry,
    Task,
    Mesh,
    Fragment,
    Compute,
    RayTracing,
}

impl Shader {
    const DRAWN: [Self; 6] = [Self::Vertex, Self::Tessellation, Self::Geometry, Self::Task, Self::Mesh, Self::Fragment];
    const DISPATCHED: [Self; 2] = [Self::Compute, Self::RayTracing];

    fn declared(self) -> Stages {
        match self {
            Self::Vertex => Stages::VERTEX,
            Self::Tessellation => Stages::TESSELLATION,
            Self::Geometry => Stages::GEOMETRY,
            Self::Task => Stages::TASK,
            Self::Mesh => Stages::MESH,
            Self::Fragment => Stages::FRAGMENT,
            Self::Compute => Stages::COMPUTE,
            Self::RayTracing => Stages::RAY_TRACING,
        }
    }

    fn stages(self) -> &'static [Stage] {
        match self {
            Self::Vertex => &[Stage::VERTEX_SHADER],
            Self::Tessellation => &[Stage::TESSELLATION_CONTROL_SHADER, Stage::TESSELLATION_EVALUATION_SHADER],
            Self::Geometry => &[Stage::GEOMETRY_SHADER],
            Self::Task => &[Stage::TASK_SHADER_EXT],
            Self::Mesh => &[Stage::MESH_SHADER_EXT],
            Self::Fragment => &[Stage::FRAGMENT_SHADER],
            Self::Compute => &[Stage::COMPUTE_SHADER],
            Self::RayTracing => &[Stage::RAY_TRACING_SHADER_KHR],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    Sample(Shader),
    Uniform(Shader),
    Read(Shader),
    Write(Shader),
    Modify(Shader),
    Trace(Shader),
    Indirect,
    Condition,
    BindingTable,
    BuildInput,
    BuildSource,
    Build,
    Refit,
    Scratch,
    /// This and the next two stand for an extension that the graph does not know: generated commands.
    OtherRead,
    OtherWrite,
    OtherModify,
}

/// What the specification says of a deed. Each of the stages makes each of the accesses.
pub struct Truth {
    pub stages: &'static [Stage],
    pub accesses: &'static [(Does, Effect)],
    /// What a buffer must have been made for.
    pub usage: For,
}

impl Deed {
    /// All that a raster pass can do, or else all that a compute pass can.
    pub fn all(is_raster: bool) -> Vec<Self> {
        let shaders: &[_] = if is_raster { &Shader::DRAWN } else { &Shader::DISPATCHED };
        let by_shader = [Self::Sample, Self::Uniform, Self::Read, Self::Write, Self::Modify, Self::Trace];
        let mut all: Vec<_> = shaders.iter().flat_map(|&shader| by_shader.map(|deed| deed(shader))).collect();
        all.extend([Self::Indirect, Self::Condition]);
        if !is_raster {
            all.extend([Self::BindingTable, Self::BuildInput, Self::BuildSource, Self::Build, Self::Refit]);
            all.extend([Self::Scratch, Self::OtherRead, Self::OtherWrite, Self::OtherModify]);
        }
        all
    }

    pub fn takes_buffers(self) -> bool {
        !matches!(self, Self::Sample(_))
    }

    pub fn takes_textures(self) -> bool {
        matches!(self, Self::Sample(_) | Self::Read(_) | Self::Write(_) | Self::Modify(_)) || self.is_other()
    }

    pub fn is_other(self) -> bool {
        matches!(self, Self::OtherRead | Self::OtherWrite | Self::OtherModify)
    }

    pub fn needs_contents(self) -> bool {
        self.truth().accesses.iter().any(|&(_, effect)| effect == Effect::Needs)
    }

    pub fn truth(self) -> Truth {
        use Effect::{Fills, Keeps, Needs};
        const BUILD: &[Stage] = &[Stage::ACCELERATION_STRUCTURE_BUILD_KHR];
        const OTHER: &[Stage] = &[Stage::COMMAND_PREPROCESS_NV];
        const STRUCTURE: For = For::ACCELERATION_STRUCTURE_STORAGE_KHR;
        const READ_STRUCTURE: Does = Does::ACCELERATION_STRUCTURE_READ_KHR;
        const WRITE_STRUCTURE: Does = Does::ACCELERATION_STRUCTURE_WRITE_KHR;
        let truth = |stages, accesses, usage| Truth { stages, accesses, usage };
        let by_address = |usage| usage | For::SHADER_DEVICE_ADDRESS;
        match self {
            Self::Sample(by) => truth(by.stages(), &[(Does::SHADER_SAMPLED_READ, Needs)], For::empty()),
            Self::Uniform(by) => truth(by.stages(), &[(Does::UNIFORM_READ, Needs)], For::UNIFORM_BUFFER),
            Self::Read(by) => truth(by.stages(), &[(Does::SHADER_STORAGE_READ, Needs)], For::STORAGE_BUFFER),
            Self::Write(by) => truth(by.stages(), &[(Does::SHADER_STORAGE_WRITE, Fills)], For::STORAGE_BUFFER),
            Self::Modify(by) => truth(
                by.stages(),
                &[(Does::SHADER_STORAGE_READ, Needs), (Does::SHADER_STORAGE_WRITE, Fills)],
                For::STORAGE_BUFFER,
            ),
            Self::Trace(by) => truth(by.stages(), &[(READ_STRUCTURE, Needs)], STRUCTURE),
            Self::Indirect => {
                truth(&[Stage::DRAW_INDIRECT], &[(Does::INDIRECT_COMMAND_READ, Needs)], For::INDIRECT_BUFFER)
            }
            Self::Condition => truth(
                &[Stage::CONDITIONAL_RENDERING_EXT],
                &[(Does::CONDITIONAL_RENDERING_READ_EXT, Needs)],
                For::CONDITIONAL_RENDERING_EXT,
            ),
            Self::BindingTable => truth(
                &[Stage::RAY_TRACING_SHADER_KHR],
                &[(Does::SHADER_BINDING_TABLE_READ_KHR, Needs)],
                by_address(For::SHADER_BINDING_TABLE_KHR),
            ),
            Self::BuildInput => truth(
                BUILD,
                &[(Does::SHADER_READ, Needs)],
                by_address(For::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR),
            ),
            Self::BuildSource => truth(BUILD, &[(READ_STRUCTURE, Needs)], by_address(STRUCTURE)),
            Self::Build => truth(BUILD, &[(WRITE_STRUCTURE, Fills)], STRUCTURE),
            Self::Refit => truth(BUILD, &[(READ_STRUCTURE, Needs), (WRITE_STRUCTURE, Fills)], STRUCTURE),
            Self::Scratch => {
                truth(BUILD, &[(READ_STRUCTURE, Keeps), (WRITE_STRUCTURE, Fills)], by_address(For::STORAGE_BUFFER))
            }
            Self::OtherRead => truth(OTHER, &[(Does::COMMAND_PREPROCESS_READ_NV, Needs)], For::STORAGE_BUFFER),
            Self::OtherWrite => truth(OTHER, &[(Does::COMMAND_PREPROCESS_WRITE_NV, Fills)], For::STORAGE_BUFFER),
            Self::OtherModify => truth(
                OTHER,
                &[(Does::COMMAND_PREPROCESS_READ_NV, Needs), (Does::COMMAND_PREPROCESS_WRITE_NV, Fills)],
                For::STORAGE_BUFFER,
            ),
        }
    }

    /// Declares a deed that textures and buffers both take. Like the two below, it gives the handle for later passes.
    pub fn declare<K: kind::RunsShaders, X, R: Handle>(self, pass: &mut Pass<'_, '_, K, X>, handle: R) -> R {
        match self {
            Self::Write(by) => return pass.stages(by.declared()).write_storage(handle),
            Self::Modify(by) => return pass.stages(by.declared()).modify_storage(handle),
            Self::OtherWrite => return pass.overwrites(handle, Access::ANY_WRITE),
            Self::OtherModify => return pass.modifies(handle, Access::ANY_WRITE),
            Self::Sample(by) => pass.reads(handle, Access::sample(by.declared())),
            Self::Read(by) => pass.stages(by.declared()).read_storage(handle),
            Self::OtherRead => pass.reads(handle, Access::ANY_READ),
            _ => unreachable!("{self:?} does not suit this pass or resource"),
        };
        handle
    }

    pub fn declare_buffer<K: kind::RunsShaders, X>(self, pass: &mut Pass<'_, '_, K, X>, buffer: Buffer) -> Buffer {
        match self {
            Self::Uniform(by) => pass.stages(by.declared()).uniform(buffer),
            Self::Trace(by) => pass.stages(by.declared()).trace(buffer),
            Self::Indirect => pass.indirect(buffer),
            Self::Condition => pass.condition(buffer),
            _ => return self.declare(pass, buffer),
        };
        buffer
    }

    pub fn declare_compute_buffer<X>(self, pass: &mut Pass<'_, '_, kind::Compute, X>, buffer: Buffer) -> Buffer {
        match self {
            Self::Build => return pass.build(buffer),
            Self::Refit => return pass.refit(buffer),
            Self::Scratch => return pass.build_scratch(buffer),
            Self::BindingTable => pass.binding_table(buffer),
            Self::BuildInput => pass.build_input(buffer),
            Self::BuildSource => pass.build_source(buffer),
            _ => return self.declare_buffer(pass, buffer),
        };
        buffer
    }
}
