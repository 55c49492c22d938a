//! Gives a call a copy of its function if it passes a texture, which the copy names itself, or if the function needs
//! its neighbours, so that each call has gradients of its own.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{self, Function, Instruction, Operand};
use rspirv::spirv::{Op, Word};

use super::gradients::derivative;
use crate::module::{Module, fresh_id, word};

const MAX_COPIES: usize = 256;

pub(super) fn specialize(module: Module) -> Option<Module> {
    let textures: HashSet<_> = module.textures().collect();
    let (entry, mut ir) = (module.entry_point()?, module.ir);
    let originals: HashMap<_, _> =
        ir.functions.drain(..).map(|function| (function.def_id().unwrap_or(0), function)).collect();

    let steered = needing_neighbours(&originals);
    let (mut waiting, mut kept, mut copies) = (vec![originals.get(&entry)?.clone()], HashSet::new(), 0..MAX_COPIES);
    while let Some(mut function) = waiting.pop() {
        for call in function.all_inst_iter_mut().filter(|instruction| instruction.class.opcode == Op::FunctionCall) {
            let is_texture = |operand: &Operand| operand.id_ref_any().is_some_and(|id| textures.contains(&id));
            let callee = originals.get(&word(call, 0))?;
            if call.operands.iter().any(is_texture)
                || (steered.contains(&word(call, 0)) && copies.start < MAX_COPIES / 4)
            {
                copies.next()?;
                let arguments = call.operands[1..].iter().map(|given| given.id_ref_any().filter(|_| is_texture(given)));
                let copy = copy(&mut ir, callee, &arguments.collect::<Vec<_>>())?;
                call.operands.retain(|operand| !is_texture(operand));
                call.operands[0] = Operand::IdRef(copy.def_id()?);
                waiting.push(copy);
            } else if kept.insert(word(call, 0)) {
                waiting.push(callee.clone());
            }
        }
        ir.functions.push(function);
    }
    Module::of(ir).into()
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
    let mut fresh = || fresh_id(header);
    let mut ids: HashMap<_, _> = function.all_inst_iter().filter_map(|line| Some((line.result_id?, fresh()))).collect();
    let mut copy = function.clone();
    copy.parameters.clear();
    for (parameter, texture) in function.parameters.iter().zip(textures) {
        match texture {
            Some(texture) => drop(ids.insert(parameter.result_id?, *texture)),
            None => copy.parameters.push(parameter.clone()),
        }
    }
    let (signature, definition) = (fresh(), copy.def.as_mut()?);
    let types = [definition.result_type].into_iter().chain(copy.parameters.iter().map(|kept| kept.result_type));
    let types = types.flatten().map(Operand::IdRef).collect();
    ir.types_global_values.push(Instruction::new(Op::TypeFunction, None, Some(signature), types));
    definition.operands[1] = Operand::IdRef(signature);

    let rename = |line: &mut Instruction| {
        let named = line.operands.iter_mut().filter_map(Operand::id_ref_any_mut).chain(&mut line.result_id);
        named.for_each(|id| *id = ids.get(id).copied().unwrap_or(*id));
    };
    copy.all_inst_iter_mut().for_each(rename);
    let mut notes: Vec<_> = ir.annotations.iter().filter(|note| ids.contains_key(&word(note, 0))).cloned().collect();
    notes.iter_mut().for_each(rename);
    ir.annotations.extend(notes);
    Some(copy)
}
