//! One entry point of another compiler's module, and how it becomes a module of its own.

use rustc_hash::FxHashMap;

use super::module::{EntryPoint, Id, Module};
use super::numbers::{HEADER_WORDS, decoration, op};
use super::types::Form;
use super::words::{Instruction, MAIN, emit, instructions, split_string};
use super::{Checked, agree};
use crate::program::Scalar;

pub(super) const DAMAGED: &str = "is damaged, or of a version after 1.6";

/// One entry point of a SPIR-V module, for [`Program::from_spirv`](crate::Program::from_spirv).
#[derive(Clone, Debug, PartialEq)]
pub struct SpirvStage {
    words: Vec<u32>,
    entry: Option<String>,
    constants: Vec<(u32, f64)>,
}

impl SpirvStage {
    /// The only entry point of a module.
    pub fn new(words: &[u32]) -> Self {
        Self { words: words.into(), entry: None, constants: Vec::new() }
    }

    /// The same from the bytes of a `.spv` file.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let (words, rest) = bytes.as_chunks();
        // No words at all are refused as damaged, as a part of one must be.
        let words = if rest.is_empty() { words } else { &[] };
        Self::new(&Vec::from_iter(words.iter().map(|&word| u32::from_le_bytes(word))))
    }

    /// The entry point of this name.
    #[must_use]
    pub fn entry(self, name: impl Into<String>) -> Self {
        Self { entry: Some(name.into()), ..self }
    }

    /// With a value for the specialisation constant that has this id. It is converted to the constant's own type.
    #[must_use]
    pub fn constant(mut self, id: u32, value: impl Into<f64>) -> Self {
        self.constants.push((id, value.into()));
        self
    }

    /// The module with this entry point alone, called `main`, and the constants' values in place of their defaults.
    pub(super) fn isolated(&self) -> Checked<Vec<u32>> {
        let module = Module::read(&self.words).ok_or(DAMAGED)?;
        let entry = self.choose_entry(&module)?;
        let mut unused: Vec<_> = self.constants.iter().map(|&(id, _)| id).collect();
        let mut words = self.words[..HEADER_WORDS].to_vec();
        for Instruction { mut opcode, operands } in instructions(&self.words).ok_or(DAMAGED)? {
            let mut operands = operands.to_vec();
            match (opcode, &operands[..]) {
                (op::ENTRY_POINT, &[model, function, ref rest @ ..]) => {
                    let (name, variables) = split_string(rest);
                    if function != entry.function || name != entry.name {
                        continue;
                    }
                    operands = [&[model, function], &MAIN, variables].concat();
                }
                (op::EXECUTION_MODE | op::EXECUTION_MODE_ID, &[function, ..]) if function != entry.function => continue,
                (op::SPEC_CONSTANT_TRUE..=op::SPEC_CONSTANT, &[ty, id, ..]) => {
                    let spec_id = module.decorations.of(id, decoration::SPEC_ID);
                    if let Some(&(spec_id, value)) = self.constants.iter().rfind(|given| Some(given.0) == spec_id) {
                        unused.retain(|&id| id != spec_id);
                        operands.truncate(2);
                        match opcode {
                            op::SPEC_CONSTANT => operands.push(literal(&module, ty, spec_id, value)?),
                            _ if value == 0.0 => opcode = op::SPEC_CONSTANT_FALSE,
                            _ => opcode = op::SPEC_CONSTANT_TRUE,
                        }
                    }
                }
                _ => {}
            }
            emit(&mut words, opcode, &operands);
        }
        unused.first().map_or(Ok(words), |id| Err(format!("has no specialisation constant {id}")))
    }

    fn choose_entry<'m>(&self, module: &'m Module) -> Checked<&'m EntryPoint> {
        let names: Vec<_> = module.entries.iter().map(|entry| &entry.name).collect();
        let mut fitting =
            module.entries.iter().filter(|entry| self.entry.as_ref().is_none_or(|name| *name == entry.name));
        let wanted = self.entry.as_deref().unwrap_or_default();
        let entry = fitting.next().ok_or_else(|| format!("has no entry point \"{wanted}\", only {names:?}"))?;
        agree!(fitting.next().is_none(), "has the entry points {names:?}; choose one, by a name of its own");
        agree!(!entry.stage.is_empty(), "has \"{}\" for a stage that only a native pass can run", entry.name);
        Ok(entry)
    }
}

fn literal(module: &Module, ty: Id, spec_id: u32, value: f64) -> Checked<u32> {
    let is_whole = value.fract() == 0.0;
    match module.types.get(ty).filter(|ty| ty.bytes == 4).map(|ty| &ty.form) {
        Some(Form::Numbers(Scalar::Float)) => Ok((value as f32).to_bits()),
        Some(Form::Numbers(Scalar::Int)) if is_whole && f64::from(value as i32) == value => {
            Ok((value as i32).cast_unsigned())
        }
        Some(Form::Numbers(Scalar::Uint)) if is_whole && f64::from(value as u32) == value => Ok(value as u32),
        Some(_) => Err(format!("has a specialisation constant {spec_id} that cannot hold {value}")),
        None => Err(format!("has a specialisation constant {spec_id} that is not of 32 bits")),
    }
}

/// The same module with these variables in set 0, at these numbers.
pub(super) fn renumbered(module: &[u32], numbers: &FxHashMap<Id, u32>) -> Checked<Vec<u32>> {
    let lines = instructions(module).ok_or(DAMAGED)?;
    let mut words = module[..HEADER_WORDS].to_vec();
    for Instruction { opcode, operands } in lines {
        match (opcode, operands) {
            (op::DECORATE, &[id, decoration::DESCRIPTOR_SET, _]) if numbers.contains_key(&id) => {}
            (op::DECORATE, &[id, decoration::BINDING, _]) if numbers.contains_key(&id) => {
                emit(&mut words, op::DECORATE, &[id, decoration::DESCRIPTOR_SET, 0]);
                emit(&mut words, op::DECORATE, &[id, decoration::BINDING, numbers[&id]]);
            }
            _ => emit(&mut words, opcode, operands),
        }
    }
    Ok(words)
}
