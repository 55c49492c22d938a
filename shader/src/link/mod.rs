//! Gives every variable its binding or location and the name that OpenGL links it by, and fills in the interface.

mod bindings;
mod locations;
mod portable;
mod uniforms;
mod zeroes;

use std::hash::{DefaultHasher, Hash, Hasher};

pub(crate) use bindings::bindings;
use framewright::program::{Interface, Stages};
pub(crate) use locations::locations;
pub(crate) use portable::{is_left_to_driver, refine_derivatives, relax_derivatives, truncate_remainders};
use rspirv::dr::Operand;
use rspirv::spirv::{ExecutionMode, Op, StorageClass, Word};
pub(crate) use uniforms::uniforms;
pub(crate) use zeroes::zeroes;

use crate::module::{Module, word};
use crate::syntax::Unit;
use crate::types::{HUGE, Type};

/// Reads a compute shader's group size and shared memory.
pub(crate) fn work_group(units: &[Unit], modules: &[Module], interface: &mut Interface) {
    for (_, module) in units.iter().zip(modules).filter(|(unit, _)| unit.stage == Stages::COMPUTE) {
        let local_size = Operand::ExecutionMode(ExecutionMode::LocalSize);
        let mode = module.ir.execution_modes.iter().find(|mode| mode.operands.contains(&local_size));
        interface.group_size = mode.map_or([1; 3], |mode| [2, 3, 4].map(|index| word(mode, index)));

        let shared = module.variables().into_iter().filter(|variable| variable.class == StorageClass::Workgroup);
        let extents = shared.map(|variable| module.extent(variable.pointee));
        let bytes = extents.fold(0, |end: u64, (size, alignment)| end.next_multiple_of(alignment) + size);
        interface.shared_bytes = bytes.min(HUGE) as u32;
    }
}

/// Whether any function that is called can discard.
pub(crate) fn discards(module: &Module) -> bool {
    let mut opcodes = module.ir.all_inst_iter().map(|instruction| instruction.class.opcode);
    opcodes.any(|opcode| matches!(opcode, Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation))
}

/// Names the structs in a block after their contents. OpenGL needs the same names in both stages, and SPIRV-Cross
/// would add a suffix in a stage that also has a copy of the struct outside the block.
fn name_inner_structs(module: &mut Module, outer: Word) {
    let Some(definition) = module.global(outer) else { return };
    for id in definition.operands.iter().filter_map(Operand::id_ref_any).collect::<Vec<_>>() {
        name_inner_structs(module, id);
        if module.global(id).is_some_and(|inner| inner.class.opcode == Op::TypeStruct)
            && let Some(Type::Struct(inner)) = module.type_of(id)
        {
            let mut hasher = DefaultHasher::new();
            inner.members.hash(&mut hasher);
            module.rename(id, &format!("fw_struct_{:x}", hasher.finish()));
        }
    }
}
