//! Starts at zero each variable that may be read before it is set. GLSL leaves its value open, and what a driver makes
//! of that changes with the code around it, so a fused pass would give another picture.

use rspirv::dr::{Block, Function, Instruction, Operand};
use rspirv::spirv::{Op, StorageClass, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::module::{Module, fresh_id, word};

/// GLSL has to spell out each element's zero.
const MAX_BYTES: u64 = 4096;

/// The variables that a function must start, and those of them that are read outside it.
#[derive(Default)]
struct Scope {
    /// Each variable and its type.
    variables: Vec<(Word, Word)>,
    read_by_calls: Vec<Word>,
    read_at_end: Vec<Word>,
}

pub(crate) fn zeroes(module: &mut Module) {
    let mut constants = FxHashMap::default();
    for index in 0..module.ir.functions.len() {
        let function = &module.ir.functions[index];
        let mut unset = unset(function, &Scope::of(module, function));
        unset.retain(|&(_, ty)| module.extent(ty).0 <= MAX_BYTES);

        let ir = &mut module.ir;
        let (Some(header), Some(first)) = (&mut ir.header, ir.functions[index].blocks.first_mut()) else { continue };
        let stores = unset.into_iter().map(|(variable, ty)| {
            let zero = *constants.entry(ty).or_insert_with(|| {
                let id = fresh_id(header);
                ir.types_global_values.push(Instruction::new(Op::ConstantNull, Some(ty), Some(id), vec![]));
                id
            });
            Instruction::new(Op::Store, None, None, [variable, zero].map(Operand::IdRef).into())
        });
        let start = first.instructions.iter().take_while(|line| line.class.opcode == Op::Variable).count();
        first.instructions.splice(start..start, stores);
    }
}

fn ids(line: &Instruction) -> impl Iterator<Item = Word> {
    line.operands.iter().filter_map(Operand::id_ref_any)
}

impl Scope {
    fn of(module: &Module, function: &Function) -> Self {
        let is_bare = |line: &&Instruction| line.class.opcode == Op::Variable && line.operands.len() == 1;
        let typed = |line: &Instruction| Some((line.result_id?, word(module.global(line.result_type?)?, 1)));
        let locals = function.all_inst_iter().filter(is_bare).filter_map(typed);
        let mut scope = Self { variables: locals.collect(), ..Self::default() };
        if function.def_id() != module.entry_point() {
            return scope;
        }
        let others = module.ir.functions.iter().filter(|other| other.def_id() != function.def_id());
        let elsewhere: FxHashSet<_> = others.flat_map(Function::all_inst_iter).flat_map(ids).collect();
        for global in module.variables() {
            let is_own = matches!(global.class, StorageClass::Private | StorageClass::Output) && !global.is_block;
            if is_own && global.is_used && module.global(global.id).as_ref().is_some_and(is_bare) {
                scope.variables.push((global.id, global.pointee));
                scope.read_by_calls.extend(elsewhere.contains(&global.id).then_some(global.id));
                scope.read_at_end.extend((global.class == StorageClass::Output).then_some(global.id));
            }
        }
        scope
    }
}

/// The variables that some path reads, or sets only in part, before it has set them whole.
fn unset(function: &Function, scope: &Scope) -> Vec<(Word, Word)> {
    let uses = BlockUses::of(function, scope);
    scope.variables.iter().copied().filter(|&(variable, _)| uses.may_read_unset(variable)).collect()
}

/// A function's control flow, and what each block does with the variables. Blocks go by their indices.
struct BlockUses {
    predecessors: Vec<Vec<usize>>,
    /// For each variable, the blocks that read it before they have set it.
    readers: FxHashMap<Word, Vec<usize>>,
    /// Each variable with each block that sets it whole.
    setters: FxHashSet<(Word, usize)>,
}

impl BlockUses {
    fn of(function: &Function, scope: &Scope) -> Self {
        let indices: FxHashMap<_, _> = function.blocks.iter().filter_map(Block::label_id).zip(0_usize..).collect();
        let mut uses = Self {
            predecessors: vec![Vec::new(); function.blocks.len()],
            readers: scope.variables.iter().map(|&(variable, _)| (variable, Vec::new())).collect(),
            setters: FxHashSet::default(),
        };
        for (index, block) in function.blocks.iter().enumerate() {
            uses.add_block(index, block, scope);
            let branch_targets = block.instructions.last().into_iter().flat_map(ids);
            for &successor in branch_targets.filter_map(|label| indices.get(&label)) {
                uses.predecessors[successor].push(index);
            }
        }
        uses
    }

    fn add_block(&mut self, index: usize, block: &Block, scope: &Scope) {
        let mut read_by_calls = &scope.read_by_calls[..];
        for line in &block.instructions {
            let implicit_reads = match line.class.opcode {
                Op::Store => {
                    self.setters.insert((word(line, 0), index));
                    continue;
                }
                // A later call in the block can find nothing unset that the first did not.
                Op::FunctionCall => std::mem::take(&mut read_by_calls),
                Op::Return => &scope.read_at_end[..],
                _ => &[],
            };
            for id in ids(line).chain(implicit_reads.iter().copied()) {
                if !self.setters.contains(&(id, index)) {
                    self.readers.entry(id).and_modify(|blocks| blocks.push(index));
                }
            }
        }
    }

    /// Searches back from each reader for a path to the first block on which nothing sets the variable.
    fn may_read_unset(&self, variable: Word) -> bool {
        let mut waiting = self.readers[&variable].clone();
        let mut seen = FxHashSet::default();
        while let Some(index) = waiting.pop() {
            if index == 0 {
                return true;
            }
            for &predecessor in &self.predecessors[index] {
                if !self.setters.contains(&(variable, predecessor)) && seen.insert(predecessor) {
                    waiting.push(predecessor);
                }
            }
        }
        false
    }
}
