//! Joins the stages of a program, and finds its interface. It works on SPIR-V alone, whatever language that came from.
//!
//! Every variable gets its binding or location, and the name by which OpenGL will link it. What the APIs leave to each
//! driver gets one meaning.
//!
//! # What a front end must give
//!
//! | Subject | Convention |
//! |---|---|
//! | Functions | One entry point, `main`, and no function that it never calls |
//! | Names | Each resource, vertex input and fragment output has an `OpName`; a block has its type's. Resources of one name are one binding. |
//! | Order | Variables are declared in the order in which users should see them. |
//! | Bindings | A `Binding` is only reported, as the number that the author stated. |
//! | Textures | A texture may have its own sampler or not, and may be an array of a stated length. |
//! | Loose uniforms | They are the members of one std140 block called [`LOOSE_UNIFORMS`], alike in each stage that has it. |
//! | Varyings | An output feeds the input that has its `Location`. |
//! | Vertex inputs, fragment outputs | A `Location` is kept, and the others take the lowest that are free. |

mod bindings;
mod locations;
mod portable;
mod stage;
#[cfg(test)]
mod tests;
mod uniforms;
mod zeroes;

use std::hash::{DefaultHasher, Hash, Hasher};

use framewright::program::{Interface, Stages};
pub(crate) use portable::{is_left_to_driver, refine_derivatives, relax_derivatives};
use rspirv::dr::Operand;
use rspirv::spirv::{ExecutionMode, Op, StorageClass, Word};
pub(crate) use stage::{SourceMap, Stage};
pub(crate) use uniforms::{LOOSE_UNIFORMS, MAX_BLOCK_BYTES};

use crate::error::Result;
use crate::module::{Module, word};
use crate::types::{HUGE, Type};

/// Links a vertex and a fragment stage, in that order, or one compute stage.
pub(crate) fn link(stages: &mut [Stage]) -> Result<Interface> {
    let mut interface = Interface::default();
    uniforms::link(stages, &mut interface)?;
    bindings::link(stages, &mut interface)?;
    if let [vertex, fragment] = stages {
        locations::link(vertex, fragment, &mut interface)?;
    }
    for Stage { kind, module, .. } in stages {
        interface.discards |= discards(module);
        if *kind == Stages::COMPUTE {
            interface.group_size = group_size(module);
            interface.shared_bytes = shared_bytes(module);
        } else {
            zeroes::zeroes(module);
        }
        portable::truncate_remainders(module);
    }
    Ok(interface)
}

fn group_size(module: &Module) -> [u32; 3] {
    let local_size = Operand::ExecutionMode(ExecutionMode::LocalSize);
    let mode = module.ir.execution_modes.iter().find(|mode| mode.operands.contains(&local_size));
    // The sizes follow the entry point and the mode's name.
    mode.map_or([1; 3], |mode| [2, 3, 4].map(|operand| word(mode, operand)))
}

fn shared_bytes(module: &Module) -> u32 {
    let mut end: u64 = 0;
    for variable in module.variables().iter().filter(|variable| variable.class == StorageClass::Workgroup) {
        let (size, alignment) = module.extent(variable.pointee);
        end = end.next_multiple_of(alignment) + size;
    }
    end.min(HUGE) as u32
}

fn discards(module: &Module) -> bool {
    let mut opcodes = module.code().map(|instruction| instruction.class.opcode);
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
