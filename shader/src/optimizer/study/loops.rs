//! Counts the turns that a shader's loops can take in one invocation.
//!
//! A loop is counted if it steps a counter from one constant to another, as `for (int i = 0; i < 8; i++)` does. Any
//! other has no bound: a uniform or a texel may change in any frame. Both sides of a branch count, and so does the turn
//! in which a loop's test fails, because a driver that runs several pixels in step goes through all of those.
//!
//! ```text
//! entry:   store counter, 0
//! header:  loop, which ends at `merge` and goes on at `latch`; jump to test
//! test:    if (load counter) < 8 jump to body, else to merge
//! body:    ...
//! latch:   store counter, (load counter) + 1; jump to header
//! ```
//!
//! This loop makes 8 *trips* through its body, and so takes 9 *turns*. Inside another of 9 turns it takes 81.

use std::ops::{Add, Mul};

use rspirv::dr::{Block, Function, Instruction, Operand};
use rspirv::spirv::{Op, Word};
use rustc_hash::FxHashMap;

use crate::module::{Module, word};

/// An upper bound on the turns of all loops together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in super::super) struct Turns(u32);

impl Turns {
    pub const NONE: Self = Self(0);
    /// Mesa's software drivers end all of an invocation's loops after this many.
    pub const MAX_IN_SOFTWARE: Self = Self(65_535);
    pub const UNBOUNDED: Self = Self(u32::MAX);

    pub fn of(module: &Module) -> Self {
        let definitions = module.code().filter_map(|line| Some((line.result_id?, line))).collect();
        let mut tally = Tally { module, definitions, functions: FxHashMap::default() };
        module.entry_point().map_or(Self::UNBOUNDED, |entry| tally.function(entry))
    }
}

impl Add for Turns {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Mul<u32> for Turns {
    type Output = Self;

    fn mul(self, runs: u32) -> Self {
        Self(self.0.saturating_mul(runs))
    }
}

struct Tally<'a> {
    module: &'a Module,
    definitions: FxHashMap<Word, &'a Instruction>,
    functions: FxHashMap<Word, Turns>,
}

/// A loop's blocks, from its header to the last before its merge block.
struct Loop<'a> {
    /// The block that leads into the header.
    entry: &'a Block,
    blocks: &'a [Block],
    merge: Word,
    /// The block that each turn ends with.
    latch: &'a Block,
}

impl<'a> Loop<'a> {
    fn at(function: &'a Function, header: usize, declaration: &Instruction) -> Option<Self> {
        let position = |label| function.blocks.iter().position(|block| block.label_id() == Some(label));
        let merge = word(declaration, 0);
        let label = function.blocks[header].label_id()?;
        let mut entries = function.blocks[..header].iter().filter(|block| mentions(block.instructions.last(), label));
        let (Some(entry), None) = (entries.next(), entries.next()) else { return None };
        let blocks = function.blocks.get(header..position(merge)?)?;
        let latch = blocks.iter().find(|block| block.label_id() == Some(word(declaration, 1)))?;
        Some(Self { entry, blocks, merge, latch })
    }

    /// What must hold for each turn to begin.
    fn condition(&self) -> Option<Word> {
        let [header, test, ..] = self.blocks else { return None };
        let (jump, branch) = (header.instructions.last()?, test.instructions.last()?);
        let comes_first = jump.class.opcode == Op::Branch && test.label_id() == Some(word(jump, 0));
        let leaves = branch.class.opcode == Op::BranchConditional && word(branch, 2) == self.merge;
        (comes_first && leaves).then(|| word(branch, 0))
    }
}

fn mentions(line: Option<&Instruction>, id: Word) -> bool {
    line.is_some_and(|line| line.operands.contains(&Operand::IdRef(id)))
}

/// The instructions among `lines` that may change `variable`.
fn writes<'a>(lines: impl IntoIterator<Item = &'a Instruction>, variable: Word) -> Vec<&'a Instruction> {
    lines.into_iter().filter(|line| line.class.opcode != Op::Load && mentions(Some(line), variable)).collect()
}

impl Tally<'_> {
    fn function(&mut self, id: Word) -> Turns {
        if let Some(&known) = self.functions.get(&id) {
            return known;
        }
        // This is what a function that calls itself would find.
        self.functions.insert(id, Turns::UNBOUNDED);
        let turns = self.module.function(id).and_then(|function| self.body(function)).unwrap_or(Turns::UNBOUNDED);
        self.functions.insert(id, turns);
        turns
    }

    fn body(&mut self, function: &Function) -> Option<Turns> {
        let mut total = Turns::NONE;
        // How often each block can run.
        let mut runs = vec![1_u32; function.blocks.len()];
        for (index, block) in function.blocks.iter().enumerate() {
            if let Some(declaration) = block.instructions.iter().find(|line| line.class.opcode == Op::LoopMerge) {
                let found = Loop::at(function, index, declaration)?;
                let turns = self.trips(&found, found.condition()?)? + 1;
                for inner in &mut runs[index..index + found.blocks.len()] {
                    *inner = inner.saturating_mul(turns);
                }
                total = total + Turns(runs[index]);
            }
            for call in block.instructions.iter().filter(|line| line.class.opcode == Op::FunctionCall) {
                total = total + self.function(word(call, 0)) * runs[index];
            }
        }
        Some(total)
    }

    /// How often `condition` can hold before it fails.
    fn trips(&self, found: &Loop<'_>, condition: Word) -> Option<u32> {
        let test = self.definitions.get(&condition)?;
        let (left, right) = (word(test, 0), word(test, 1));
        if test.class.opcode == Op::LogicalAnd {
            return [left, right].into_iter().filter_map(|part| self.trips(found, part)).min();
        }
        let holds = comparison(test.class.opcode)?;
        if let Some(limit) = self.constant(right) {
            self.count(found, left, |counter| holds(counter, limit))
        } else {
            let limit = self.constant(left)?;
            self.count(found, right, |counter| holds(limit, counter))
        }
    }

    /// Runs the counter whose value is `loaded`, in its own arithmetic, for as long as `holds` says.
    fn count(&self, found: &Loop<'_>, loaded: Word, holds: impl Fn(u32) -> bool) -> Option<u32> {
        let counter = self.local_behind(loaded)?;
        let start = self.stored_constant(writes(&found.entry.instructions, counter).last()?)?;
        let [store] = writes(found.blocks.iter().flat_map(|block| &block.instructions), counter)[..] else {
            return None;
        };
        if store.class.opcode != Op::Store || writes(&found.latch.instructions, counter).is_empty() {
            return None;
        }
        let stored_value = word(store, 1);
        let step = self.definitions.get(&stored_value)?;
        let (old_value, amount) = (word(step, 0), word(step, 1));
        if self.local_behind(old_value)? != counter {
            return None;
        }
        let advance = arithmetic(step.class.opcode)?;
        let amount = self.constant(amount)?;
        let values = std::iter::successors(Some(start), |&value| Some(advance(value, amount)));
        let trips = values.take(Turns::MAX_IN_SOFTWARE.0 as usize).position(|value| !holds(value))?;
        Some(trips as u32)
    }

    /// The function's own variable that `value` is loaded from.
    fn local_behind(&self, value: Word) -> Option<Word> {
        let load = self.definitions.get(&value).filter(|line| line.class.opcode == Op::Load)?;
        self.definitions.get(&word(load, 0)).filter(|line| line.class.opcode == Op::Variable)?.result_id
    }

    /// The bits of a constant, or of a variable that only ever gets one.
    fn constant(&self, value: Word) -> Option<u32> {
        let Some(load) = self.definitions.get(&value) else { return self.literal(value) };
        let pointer = word(load, 0);
        let variable = self.definitions.get(&pointer).copied().or(self.module.global(pointer))?;
        if load.class.opcode != Op::Load || variable.class.opcode != Op::Variable {
            return None;
        }
        let [store] = writes(self.module.code(), pointer)[..] else { return None };
        self.stored_constant(store)
    }

    fn stored_constant(&self, store: &Instruction) -> Option<u32> {
        self.literal(word(store, 1)).filter(|_| store.class.opcode == Op::Store)
    }

    fn literal(&self, value: Word) -> Option<u32> {
        let constant = self.module.global(value).filter(|line| line.class.opcode == Op::Constant)?;
        match constant.operands[..] {
            [Operand::LiteralBit32(bits)] => Some(bits),
            _ => None,
        }
    }
}

fn comparison(opcode: Op) -> Option<fn(u32, u32) -> bool> {
    Some(match opcode {
        Op::INotEqual => |a, b| a != b,
        Op::ULessThan => |a, b| a < b,
        Op::ULessThanEqual => |a, b| a <= b,
        Op::UGreaterThan => |a, b| a > b,
        Op::UGreaterThanEqual => |a, b| a >= b,
        Op::SLessThan => |a, b| a.cast_signed() < b.cast_signed(),
        Op::SLessThanEqual => |a, b| a.cast_signed() <= b.cast_signed(),
        Op::SGreaterThan => |a, b| a.cast_signed() > b.cast_signed(),
        Op::SGreaterThanEqual => |a, b| a.cast_signed() >= b.cast_signed(),
        Op::FOrdLessThan => |a, b| f32::from_bits(a) < f32::from_bits(b),
        Op::FOrdLessThanEqual => |a, b| f32::from_bits(a) <= f32::from_bits(b),
        Op::FOrdGreaterThan => |a, b| f32::from_bits(a) > f32::from_bits(b),
        Op::FOrdGreaterThanEqual => |a, b| f32::from_bits(a) >= f32::from_bits(b),
        _ => return None,
    })
}

fn arithmetic(opcode: Op) -> Option<fn(u32, u32) -> u32> {
    Some(match opcode {
        Op::IAdd => u32::wrapping_add,
        Op::ISub => u32::wrapping_sub,
        Op::IMul => u32::wrapping_mul,
        Op::FAdd => |a, b| (f32::from_bits(a) + f32::from_bits(b)).to_bits(),
        Op::FSub => |a, b| (f32::from_bits(a) - f32::from_bits(b)).to_bits(),
        Op::FMul => |a, b| (f32::from_bits(a) * f32::from_bits(b)).to_bits(),
        _ => return None,
    })
}
