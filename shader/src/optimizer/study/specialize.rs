//! Gives a call a copy of its function if it passes a texture, which the copy names itself, or if the function needs
//! its neighbours, so that each call has gradients of its own.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{self, Function, Instruction, Operand};
use rspirv::spirv::{Op, Word};

use super::gradients::derivative;
use crate::module::{Module, fresh_id, word};

/// Past this many copies the shader runs as written.
const MAX_COPIES: usize = 256;
/// Past this many, calls share a function that needs its neighbours. That only keeps the shader a draw.
const MAX_COPIES_FOR_GRADIENTS: usize = MAX_COPIES / 4;

/// `None` if it would take too many copies.
pub(super) fn specialize(module: Module) -> Option<Module> {
    let textures: HashSet<_> = module.textures().collect();
    let texture_in = |operand: &Operand| operand.id_ref_any().filter(|id| textures.contains(id));
    let entry = module.entry_point()?;
    let mut ir = module.ir;
    let mut originals = HashMap::new();
    for function in ir.functions.drain(..) {
        originals.insert(function.def_id()?, function);
    }
    let with_sites = needing_neighbours(&originals);

    // Each function that is reached goes back into the module, once its own calls have been seen to.
    let mut waiting = vec![originals.get(&entry)?.clone()];
    let mut kept_as_they_are = HashSet::new();
    let mut copy_count = 0;
    while let Some(mut function) = waiting.pop() {
        for call in function.all_inst_iter_mut().filter(|instruction| instruction.class.opcode == Op::FunctionCall) {
            let callee_id = word(call, 0);
            let callee = originals.get(&callee_id)?;
            let passed_textures: Vec<_> = call.operands[1..].iter().map(texture_in).collect();
            let passes_a_texture = passed_textures.iter().any(Option::is_some);
            let wants_own_gradients = with_sites.contains(&callee_id) && copy_count < MAX_COPIES_FOR_GRADIENTS;
            if !passes_a_texture && !wants_own_gradients {
                if kept_as_they_are.insert(callee_id) {
                    waiting.push(callee.clone());
                }
                continue;
            }
            copy_count += 1;
            if copy_count > MAX_COPIES {
                return None;
            }
            let copy = copy(&mut ir, callee, &passed_textures)?;
            call.operands.retain(|operand| texture_in(operand).is_none());
            call.operands[0] = Operand::IdRef(copy.def_id()?);
            waiting.push(copy);
        }
        ir.functions.push(function);
    }
    Some(Module::of(ir))
}

/// The functions that need their neighbours, or call one that does.
fn needing_neighbours(functions: &HashMap<Word, Function>) -> HashSet<Word> {
    let mut found = HashSet::new();
    loop {
        let needs = |line: &Instruction| match line.class.opcode {
            Op::FunctionCall => found.contains(&word(line, 0)),
            opcode => opcode == Op::ImageSampleImplicitLod || derivative(opcode).is_some(),
        };
        let grown: HashSet<_> =
            functions.iter().filter(|(_, function)| function.all_inst_iter().any(needs)).map(|(&id, _)| id).collect();
        if grown.len() == found.len() {
            return found;
        }
        found = grown;
    }
}

/// `function` under new ids, without the parameters for which `textures` has a variable.
fn copy(ir: &mut dr::Module, function: &Function, textures: &[Option<Word>]) -> Option<Function> {
    let header = ir.header.as_mut()?;
    let mut new_ids = HashMap::new();
    for id in function.all_inst_iter().filter_map(|line| line.result_id) {
        new_ids.insert(id, fresh_id(header));
    }
    let mut copy = function.clone();
    copy.parameters.clear();
    for (parameter, texture) in function.parameters.iter().zip(textures) {
        if let Some(texture) = texture {
            new_ids.insert(parameter.result_id?, *texture);
        } else {
            copy.parameters.push(parameter.clone());
        }
    }

    // With fewer parameters, it has another type.
    let signature = fresh_id(header);
    let definition = copy.def.as_mut()?;
    let mut types = vec![Operand::IdRef(definition.result_type?)];
    types.extend(copy.parameters.iter().filter_map(|parameter| parameter.result_type).map(Operand::IdRef));
    ir.types_global_values.push(Instruction::new(Op::TypeFunction, None, Some(signature), types));
    definition.operands[1] = Operand::IdRef(signature);

    let rename = |line: &mut Instruction| {
        let named = line.operands.iter_mut().filter_map(Operand::id_ref_any_mut).chain(&mut line.result_id);
        named.for_each(|id| *id = new_ids.get(id).copied().unwrap_or(*id));
    };
    copy.all_inst_iter_mut().for_each(rename);
    let mut notes: Vec<_> =
        ir.annotations.iter().filter(|note| new_ids.contains_key(&word(note, 0))).cloned().collect();
    notes.iter_mut().for_each(rename);
    ir.annotations.extend(notes);
    Some(copy)
}
