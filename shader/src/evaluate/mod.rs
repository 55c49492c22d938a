//! Finds out what a shader does by running it on the CPU.

mod machine;
mod outline;
mod value;

use framewright::program::Stages;
use framewright::{Program, Topology, Winding};
pub(crate) use machine::{Machine, Memory};
pub(crate) use outline::Outline;
use rspirv::dr::Operand;
use rspirv::spirv::ExecutionMode;
pub(crate) use value::{Ramp, Value};

use crate::module::Module;

/// How a full-screen draw covers its target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cover {
    /// The order of its corners.
    pub winding: Winding,
    /// The depth of all its fragments, unless that varies or the fragment shader sets it.
    pub depth: Option<f32>,
}

impl Cover {
    /// Proves that one triangle, or a strip of two, of `program` reaches every texel whatever its uniforms are.
    /// `None` means that it may not.
    pub fn of(program: &Program, topology: Topology) -> Option<Self> {
        let (vertex, fragment) = (stage(program, Stages::VERTEX)?, stage(program, Stages::FRAGMENT)?);
        let Outline { winding, corners, .. } = Outline::of(&vertex, topology)?;
        let replacing = Operand::ExecutionMode(ExecutionMode::DepthReplacing);
        let sets_depth = fragment.ir.execution_modes.iter().any(|mode| mode.operands.contains(&replacing));
        let is_level = corners.iter().all(|corner| corner.depth == corners[0].depth);
        Some(Self { winding, depth: (is_level && !sets_depth).then_some(corners[0].depth) })
    }
}

pub(crate) fn stage(program: &Program, stage: Stages) -> Option<Module> {
    Module::parse(&program.stages().iter().find(|code| code.stage == stage)?.spirv)
}
