//! Which descriptors a shader uses, and whether it may read or write them.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, Word};

#[derive(Clone, Copy, Debug)]
pub struct ShaderUse {
    pub binding: u32,
    pub may_read: bool,
    pub may_write: bool,
}

pub fn uses(code: &[u32]) -> Vec<ShaderUse> {
    let module = rspirv::dr::load_words(code).expect("a shader module holds valid SPIR-V");
    let code = module.functions.iter().flat_map(|function| function.all_inst_iter());
    let mentioned: HashSet<Word> = code.flat_map(|each| &each.operands).filter_map(Operand::id_ref_any).collect();
    let globals: HashMap<Word, &Instruction> =
        module.types_global_values.iter().filter_map(|each| Some((each.result_id?, each))).collect();

    let bindings = module.annotations.iter().filter_map(|annotation| match annotation.operands[..] {
        [Operand::IdRef(variable), Operand::Decoration(Decoration::Binding), Operand::LiteralBit32(binding)] => {
            Some((variable, binding))
        }
        _ => None,
    });
    let describe = |(variable, binding)| {
        let pointer = globals[&globals[&variable].result_type.expect("a variable has a type")];
        let pointee = globals[&pointer.operands[1].unwrap_id_ref()];
        let is = |decoration| is_decorated(&module, variable, pointee, decoration);
        ShaderUse { binding, may_read: !is(Decoration::NonReadable), may_write: !is(Decoration::NonWritable) }
    };
    bindings.filter(|(variable, _)| mentioned.contains(variable)).map(describe).collect()
}

/// A block has a decoration if its variable does, or if each of its members does.
fn is_decorated(module: &Module, variable: Word, pointee: &Instruction, decoration: Decoration) -> bool {
    let count = |target: Option<Word>| {
        let on_target = module.annotations.iter().filter(|each| each.operands[0].id_ref_any() == target);
        on_target.filter(|each| each.operands.contains(&Operand::Decoration(decoration))).count()
    };
    count(Some(variable)) > 0
        || (pointee.class.opcode == Op::TypeStruct && count(pointee.result_id) >= pointee.operands.len())
}
