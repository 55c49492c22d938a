//! Checks a program's SPIR-V against its interface. `reflect.rs` finds the interface of another compiler's.
//!
//! Back ends build layouts from the interface, and drivers trust that the code fits them: one that does not can crash
//! the process. So each stage's entry point is followed through its calls, and all that it uses must be in the
//! interface, in the same place and of the same kind. The instructions themselves are not validated.

mod bindings;
mod fullscreen;
mod members;
mod module;
mod numbers;
mod ports;
mod reflect;
mod samplings;
mod stage;
mod types;
mod words;

use module::Module;
use numbers::{capability, class, decoration};
use ports::Ports;
pub(super) use reflect::reflect;
pub use stage::SpirvStage;

use super::{Interface, Program, StageCode, Stages};
use crate::{Abilities, Error, ErrorKind, Result};

/// What one stage's SPIR-V asks of a device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpirvNeeds {
    /// The stage.
    pub stage: Stages,
    /// The operand of each `OpCapability`.
    pub capabilities: Vec<u32>,
    /// One past the last location of an input.
    pub input_locations: u32,
    /// One past the last location of an output.
    pub output_locations: u32,
    /// A compute shader's work-group size.
    pub group_size: [u32; 3],
    /// Its shared memory takes at least this many bytes.
    pub shared_bytes: u64,
    pub(crate) samplings: Vec<Sampling>,
}

/// A separate texture that is read through a separate sampler. Both are indices of bindings; of an array, its first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sampling {
    pub texture: usize,
    pub sampler: usize,
    pub compares: bool,
}

impl SpirvNeeds {
    /// The ability that a capability stands for, if any does.
    pub fn ability_for(capability: u32) -> Option<Abilities> {
        match capability {
            capability::IMAGE_CUBE_ARRAY | capability::SAMPLED_CUBE_ARRAY => Some(Abilities::CUBE_ARRAYS),
            capability::DRAW_PARAMETERS => Some(Abilities::DRAW_PARAMETERS),
            capability::MULTIVIEW => Some(Abilities::MULTIVIEW),
            capability::VIEWPORT_INDEX_LAYER | capability::LAYER => Some(Abilities::LAYER_OUTPUT),
            _ => None,
        }
    }

    pub(crate) fn abilities(&self) -> Abilities {
        self.capabilities.iter().copied().filter_map(Self::ability_for).collect()
    }
}

/// A fault is the end of a sentence that starts with the stage, as in "uses push constants".
type Checked<T = ()> = Result<T, String>;

/// Returns the fault unless the condition holds.
macro_rules! agree {
    ($condition:expr, $($fault:tt)+) => {
        if !$condition {
            return Err(format!($($fault)+));
        }
    };
}
use agree;

/// The needs of each stage that has SPIR-V. A program for OpenGL alone may have none.
pub(super) fn check(program: &Program) -> Result<Vec<SpirvNeeds>> {
    let refuse = |stage: Stages, fault: String| {
        let stage = stage.iter_names().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join(" and ");
        Error::new(ErrorKind::Shader, format!("the SPIR-V of the {stage} shader of \"{}\" {fault}", program.name()))
    };
    let mut stages = Vec::new();
    for code in program.stages().iter().filter(|code| !code.spirv.is_empty()) {
        stages.push(check_stage(code, program.interface()).map_err(|fault| refuse(code.stage, fault))?);
    }
    let ports_of = |stage| stages.iter().find(|(needs, _)| needs.stage == stage).map(|(_, ports)| ports);
    if let (Some(vertex), Some(fragment)) = (ports_of(Stages::VERTEX), ports_of(Stages::FRAGMENT)) {
        ports::check_varyings(vertex, fragment).map_err(|fault| refuse(Stages::FRAGMENT, fault))?;
    }
    Ok(stages.into_iter().map(|(needs, _)| needs).collect())
}

fn check_stage(code: &StageCode, interface: &Interface) -> Checked<(SpirvNeeds, Ports)> {
    let module = Module::read(&code.spirv).ok_or("is damaged, or of a version after 1.6")?;
    let entry = module.main(code.stage).ok_or("has no entry point `main` for that stage")?;
    let behavior = module.behavior_of(entry);
    bindings::check_arrays(interface)?;
    for (&variable, &touch) in &behavior.touches {
        bindings::check(&module, variable, touch, code.stage, interface)?;
    }

    let ports = Ports::of(&module, entry, &behavior)?;
    if code.stage == Stages::VERTEX {
        ports::check_listed("input", &ports.inputs, &interface.inputs)?;
    }
    if code.stage == Stages::FRAGMENT {
        ports::check_listed("output", &ports.outputs, &interface.outputs)?;
        ports::check_written(&ports.outputs, &interface.outputs)?;
        agree!(interface.discards || !behavior.discards, "discards, and the interface says that it does not");
    }

    let group_size = module.group_size(entry).unwrap_or_default();
    let stated = interface.group_size;
    // An interface need not state a size, since only the device's limits depend on it.
    agree!(
        code.stage != Stages::COMPUTE || stated == [0; 3] || stated == group_size,
        "has work groups of {group_size:?}, and the interface says {stated:?}"
    );
    let used = behavior.touches.keys().map(|variable| module.variables[variable]);
    let shared = used.filter(|variable| variable.class == class::WORKGROUP);
    let shared_bytes = shared.filter_map(|variable| module.types.get(variable.ty?)).map(|ty| ty.bytes);
    let index_of = |id| (module.decorations.of(id, decoration::BINDING)? as usize).checked_sub(1);
    let samplings = module.samplings.of(entry.function).into_iter().filter_map(|it| {
        Some(Sampling { texture: index_of(it.texture)?, sampler: index_of(it.sampler)?, compares: it.compares })
    });
    let needs = SpirvNeeds {
        samplings: samplings.collect(),
        stage: code.stage,
        capabilities: module.capabilities.clone(),
        input_locations: ports::end(&ports.inputs),
        output_locations: ports::end(&ports.outputs),
        group_size,
        shared_bytes: shared_bytes.fold(0, u64::saturating_add),
    };
    Ok((needs, ports))
}
