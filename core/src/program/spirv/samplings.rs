//! Finds which separate textures meet which samplers, also where they are handed to functions.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::module::Id;
use super::numbers::{class, op};

/// A texture that is read through a sampler. Each is a variable, or a parameter of the function in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Meeting {
    pub texture: Id,
    pub sampler: Id,
    pub compares: bool,
}

#[derive(Default)]
struct Function {
    parameters: Vec<Id>,
    meetings: BTreeSet<Meeting>,
    /// Each callee, with what its arguments lead back to.
    calls: Vec<(Id, Vec<Option<Id>>)>,
}

#[derive(Default)]
pub(super) struct Samplings {
    functions: FxHashMap<Id, Function>,
    open_function: Id,
    /// The variable or parameter that each pointer or handle leads back to.
    origins: FxHashMap<Id, Id>,
    /// The texture and the sampler of each `OpSampledImage`.
    combined: FxHashMap<Id, (Id, Id)>,
}

impl Samplings {
    pub fn note(&mut self, opcode: u32, operands: &[u32]) {
        match (opcode, operands) {
            (op::VARIABLE, &[_, id, class::UNIFORM_CONSTANT, ..]) => drop(self.origins.insert(id, id)),
            (op::FUNCTION, &[_, id, ..]) => self.open_function = id,
            (op::FUNCTION_PARAMETER, &[_, id]) => {
                self.origins.insert(id, id);
                self.open().parameters.push(id);
            }
            (op::LOAD | op::COPY_OBJECT | op::ACCESS_CHAIN..=op::PTR_ACCESS_CHAIN, &[_, id, base, ..]) => {
                self.origins.extend(self.origins.get(&base).map(|&origin| (id, origin)));
            }
            (op::SAMPLED_IMAGE, &[_, id, texture, sampler]) => {
                if let (Some(&texture), Some(&sampler)) = (self.origins.get(&texture), self.origins.get(&sampler)) {
                    self.combined.insert(id, (texture, sampler));
                }
            }
            (op::FUNCTION_CALL, &[_, _, callee, ref arguments @ ..]) => {
                let origins = arguments.iter().map(|argument| self.origins.get(argument).copied()).collect();
                self.open().calls.push((callee, origins));
            }
            (_, &[_, _, sampled, ..]) => {
                if let (Some(compares), Some(&(texture, sampler))) = (compares(opcode), self.combined.get(&sampled)) {
                    self.open().meetings.insert(Meeting { texture, sampler, compares });
                }
            }
            _ => {}
        }
    }

    fn open(&mut self) -> &mut Function {
        self.functions.entry(self.open_function).or_default()
    }

    /// Those of a function and of all that it calls.
    pub fn of(&self, entry: Id) -> BTreeSet<Meeting> {
        let mut known = FxHashMap::<Id, BTreeSet<Meeting>>::default();
        // Each function is met twice: to put its callees before it, and then to gather from them.
        let mut pending = vec![(entry, false)];
        while let Some((id, has_callees)) = pending.pop() {
            let Some(function) = self.functions.get(&id) else { continue };
            if has_callees {
                let gathered = self.gather(function, &known);
                known.insert(id, gathered);
            } else if known.insert(id, known.get(&id).cloned().unwrap_or_default()).is_none() {
                pending.push((id, true));
                pending.extend(function.calls.iter().map(|&(callee, _)| (callee, false)));
            }
        }
        known.remove(&entry).unwrap_or_default()
    }

    fn gather(&self, function: &Function, known: &FxHashMap<Id, BTreeSet<Meeting>>) -> BTreeSet<Meeting> {
        let mut all = function.meetings.clone();
        for (callee, arguments) in &function.calls {
            let (Some(inner), Some(meetings)) = (self.functions.get(callee), known.get(callee)) else { continue };
            let outside = |id: Id| match inner.parameters.iter().position(|&parameter| parameter == id) {
                Some(position) => *arguments.get(position)?,
                None => Some(id),
            };
            let translate =
                |it: &Meeting| Some(Meeting { texture: outside(it.texture)?, sampler: outside(it.sampler)?, ..*it });
            all.extend(meetings.iter().filter_map(translate));
        }
        all
    }
}

/// Whether an instruction compares depth, if it is one that samples.
fn compares(opcode: u32) -> Option<bool> {
    match opcode {
        op::SAMPLE_IMPLICIT_LOD
        | op::SAMPLE_EXPLICIT_LOD
        | op::SAMPLE_PROJ_IMPLICIT_LOD
        | op::SAMPLE_PROJ_EXPLICIT_LOD
        | op::GATHER => Some(false),
        op::SAMPLE_DREF_IMPLICIT_LOD
        | op::SAMPLE_DREF_EXPLICIT_LOD
        | op::SAMPLE_PROJ_DREF_IMPLICIT_LOD
        | op::SAMPLE_PROJ_DREF_EXPLICIT_LOD
        | op::DREF_GATHER => Some(true),
        _ => None,
    }
}
