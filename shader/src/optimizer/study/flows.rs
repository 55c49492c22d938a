//! Which values and variables of a shader may depend on which.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::module::{Module, word};

/// Stands for the condition of any branch. No id is 0.
pub(super) const BRANCHES: Word = 0;

/// For each value or variable, those that are made from it. It ignores the order in which instructions run.
pub(super) struct Flows(FxHashMap<Word, Vec<Word>>);

impl Flows {
    pub fn of(module: &Module) -> Self {
        let definitions = module.code().filter_map(|line| Some((line.result_id?, line))).collect();
        let mut tracer = Tracer { module, definitions, flows: FxHashMap::default() };
        for function in &module.ir.functions {
            for line in function.all_inst_iter() {
                tracer.trace(line, function.def_id().unwrap_or(BRANCHES));
            }
        }
        Self(tracer.flows)
    }

    /// All that may depend on any of `sources`, without passing through a value that it `stops_at`.
    pub fn reached(&self, sources: impl IntoIterator<Item = Word>, stops_at: impl Fn(Word) -> bool) -> FxHashSet<Word> {
        let mut waiting: Vec<_> = sources.into_iter().collect();
        let mut reached = FxHashSet::default();
        while let Some(id) = waiting.pop() {
            if !stops_at(id) && reached.insert(id) {
                waiting.extend(self.0.get(&id).into_iter().flatten());
            }
        }
        reached
    }
}

struct Tracer<'a> {
    module: &'a Module,
    definitions: FxHashMap<Word, &'a Instruction>,
    flows: FxHashMap<Word, Vec<Word>>,
}

impl Tracer<'_> {
    fn add(&mut self, from: Word, to: Word) {
        self.flows.entry(from).or_default().push(to);
    }

    fn trace(&mut self, line: &Instruction, function: Word) {
        let ids = line.operands.iter().filter_map(Operand::id_ref_any);
        match (line.class.opcode, line.result_id) {
            (Op::ImageQuerySize | Op::ImageQuerySizeLod | Op::ImageQueryLevels, _) => {}
            (Op::Store, _) => ids.for_each(|id| self.add(id, self.root(word(line, 0)))),
            (Op::BranchConditional | Op::Switch, _) => self.add(word(line, 0), BRANCHES),
            (Op::ReturnValue, _) => self.add(word(line, 0), function),
            (Op::FunctionCall, Some(result)) => {
                self.add(word(line, 0), result);
                let parameters = self.module.function(word(line, 0)).into_iter().flat_map(|callee| &callee.parameters);
                for (argument, parameter) in ids.skip(1).zip(parameters.filter_map(|line| line.result_id)) {
                    self.add(argument, parameter);
                    self.add(parameter, self.root(argument));
                }
            }
            // `modf` and `frexp` write through their last operand.
            (Op::ExtInst, Some(result)) if self.is_pointer(word(line, 3)) => {
                self.add(word(line, 2), result);
                self.add(word(line, 2), self.root(word(line, 3)));
            }
            (_, Some(result)) => ids.for_each(|id| self.add(id, result)),
            (_, None) => {}
        }
    }

    /// The variable that a pointer leads into.
    fn root(&self, mut pointer: Word) -> Word {
        while let Some(chain) = self.definitions.get(&pointer).filter(|line| line.class.opcode == Op::AccessChain) {
            pointer = word(chain, 0);
        }
        pointer
    }

    fn is_pointer(&self, id: Word) -> bool {
        let ty = self.definitions.get(&id).copied().or(self.module.global(id)).and_then(|line| line.result_type);
        ty.and_then(|ty| self.module.global(ty)).is_some_and(|ty| ty.class.opcode == Op::TypePointer)
    }
}
