//! Runs a vertex shader on the CPU, with its uniforms, textures and attributes unknown.

use std::collections::HashMap;

use rspirv::dr::{Function, Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, GlslStd450Op, Op, Word};

use super::value::{Value, call_built_in, compute};
use crate::module::{Module, word};

const MOST_STEPS: usize = 20_000;
const MOST_CALL_DEPTH: usize = 32;
/// Larger arrays stay unknown.
const MOST_PARTS: u32 = 64;
const MOST_TYPE_DEPTH: usize = 3;

/// A variable, and the way into it. `None` is an index that is unknown.
type Pointer = (Word, Vec<Option<u32>>);

pub(crate) struct Machine<'m> {
    module: &'m Module,
    values: HashMap<Word, Value>,
    pointers: HashMap<Word, Pointer>,
    memory: HashMap<Word, Value>,
    steps: usize,
}

impl<'m> Machine<'m> {
    /// Gives nothing if the shader branches on what is unknown, or runs for long.
    pub fn run(module: &'m Module, vertex: u32) -> Option<Self> {
        let mut machine =
            Self { module, values: HashMap::new(), pointers: HashMap::new(), memory: HashMap::new(), steps: 0 };
        for instruction in &module.ir.types_global_values {
            machine.step(instruction, 0)?;
        }
        for (variable, _) in machine.built_ins(Op::Decorate, BuiltIn::VertexIndex).collect::<Vec<_>>() {
            machine.memory.insert(variable, Value::Scalar(vertex));
        }
        machine.call(word(module.ir.entry_points.first()?, 1), &[], 0)?;
        Some(machine)
    }

    /// What `variable` holds.
    pub fn variable(&self, variable: Word) -> &Value {
        self.memory.get(&variable).unwrap_or(&Value::Unknown)
    }

    pub fn position(&self) -> Option<&Value> {
        let (block, member) = self.built_ins(Op::MemberDecorate, BuiltIn::Position).next()?;
        let variable = self.module.variables().into_iter().find(|variable| variable.pointee == block)?;
        Some(self.variable(variable.id).part(member))
    }

    fn built_ins(&self, opcode: Op, built_in: BuiltIn) -> impl Iterator<Item = (Word, u32)> + use<'m> {
        let ending = [Operand::Decoration(Decoration::BuiltIn), Operand::BuiltIn(built_in)];
        let found = self
            .module
            .ir
            .annotations
            .iter()
            .filter(move |note| note.class.opcode == opcode && note.operands.ends_with(&ending));
        found.map(|note| (word(note, 0), word(note, 1)))
    }

    fn value(&self, id: Word) -> &Value {
        self.values.get(&id).unwrap_or(&Value::Unknown)
    }

    /// An unknown value with the parts of its type, so that they can become known one by one.
    fn blank(&self, ty: Word, depth: usize) -> Value {
        let Some(ty) = self.module.global(ty).filter(|_| depth < MOST_TYPE_DEPTH) else { return Value::Unknown };
        let repeated = |count: u32| Value::Composite(vec![self.blank(word(ty, 0), depth + 1); count as usize]);
        match ty.class.opcode {
            Op::TypePointer => self.blank(word(ty, 1), depth),
            Op::TypeVector | Op::TypeMatrix => repeated(word(ty, 1)),
            Op::TypeArray => {
                self.value(word(ty, 1)).bits().filter(|&count| count <= MOST_PARTS).map_or(Value::Unknown, repeated)
            }
            Op::TypeStruct if ty.operands.len() <= MOST_PARTS as usize => {
                Value::Composite((0..ty.operands.len()).map(|member| self.blank(word(ty, member), depth + 1)).collect())
            }
            _ => Value::Unknown,
        }
    }

    fn call(&mut self, function: Word, arguments: &[Word], depth: usize) -> Option<Value> {
        let function: &Function = self
            .module
            .ir
            .functions
            .iter()
            .find(|found| found.def_id() == Some(function))
            .filter(|_| depth < MOST_CALL_DEPTH)?;
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            match self.pointers.get(argument) {
                Some(pointer) => drop(self.pointers.insert(parameter.result_id?, pointer.clone())),
                None => drop(self.values.insert(parameter.result_id?, self.value(*argument).clone())),
            }
        }
        let mut block = function.blocks.first()?;
        loop {
            let (end, body) = block.instructions.split_last()?;
            self.steps = Some(self.steps + block.instructions.len()).filter(|&steps| steps < MOST_STEPS)?;
            body.iter().try_for_each(|instruction| self.step(instruction, depth))?;
            let next = match end.class.opcode {
                Op::Return => return Some(Value::Unknown),
                Op::ReturnValue => return Some(self.value(word(end, 0)).clone()),
                Op::Branch => word(end, 0),
                Op::BranchConditional => word(end, if self.value(word(end, 0)).bits()? != 0 { 1 } else { 2 }),
                _ => return None,
            };
            block = function.blocks.iter().find(|block| block.label_id() == Some(next))?;
        }
    }

    fn store(&mut self, pointer: Word, value: Value) -> Option<()> {
        let (variable, path) = self.pointers.get(&pointer)?;
        let mut place = self.memory.get_mut(variable)?;
        for index in path {
            match (index, place) {
                (Some(index), Value::Composite(parts)) => place = parts.get_mut(*index as usize)?,
                (_, whole) => {
                    *whole = Value::Unknown;
                    return Some(());
                }
            }
        }
        *place = value;
        Some(())
    }

    fn step(&mut self, instruction: &Instruction, depth: usize) -> Option<()> {
        let operands: Vec<Word> = (0..instruction.operands.len()).map(|index| word(instruction, index)).collect();
        let (id, ty) = (instruction.result_id.unwrap_or(0), instruction.result_type.unwrap_or(0));
        let opcode = instruction.class.opcode;
        let is_wide = |ty: &Instruction| matches!(ty.class.opcode, Op::TypeFloat | Op::TypeInt) && word(ty, 0) != 32;
        let value = match (opcode, &operands[..]) {
            (Op::TypeFloat | Op::TypeInt, _) if is_wide(instruction) => return None,
            (Op::Store, &[pointer, value, ..]) => return self.store(pointer, self.value(value).clone()),
            (Op::Variable, rest) => {
                let initial = rest.get(1).map_or_else(|| self.blank(ty, 0), |&initial| self.value(initial).clone());
                self.memory.insert(id, initial);
                self.pointers.insert(id, (id, Vec::new()));
                return Some(());
            }
            (Op::AccessChain, [base, indices @ ..]) => {
                let mut pointer = self.pointers.get(base)?.clone();
                pointer.1.extend(indices.iter().map(|&index| self.value(index).bits()));
                self.pointers.insert(id, pointer);
                return Some(());
            }
            (Op::FunctionCall, [function, arguments @ ..]) => self.call(*function, arguments, depth + 1)?,
            (Op::Load, [pointer, ..]) => {
                let (variable, path) = self.pointers.get(pointer)?;
                path.iter().fold(self.variable(*variable), |value, index| value.part(index.unwrap_or(u32::MAX))).clone()
            }
            // Any other use of a pointer may write through it.
            _ if instruction
                .operands
                .iter()
                .filter_map(Operand::id_ref_any)
                .any(|id| self.pointers.contains_key(&id)) =>
            {
                return None;
            }
            (Op::Constant, &[bits]) => Value::Scalar(bits),
            (Op::ConstantTrue | Op::ConstantFalse, _) => Value::Scalar((opcode == Op::ConstantTrue).into()),
            (Op::ConstantComposite | Op::CompositeConstruct, parts) => {
                let is_vector = self.module.global(ty)?.class.opcode == Op::TypeVector;
                let spread = |part: &Word| match self.value(*part) {
                    Value::Composite(parts) if is_vector => parts.clone(),
                    other => vec![other.clone()],
                };
                Value::Composite(parts.iter().flat_map(spread).collect())
            }
            (Op::CompositeExtract, [composite, path @ ..]) => {
                path.iter().fold(self.value(*composite), |value, &index| value.part(index)).clone()
            }
            (Op::VectorShuffle, [first, second, picks @ ..]) => {
                let both = Value::Composite([self.value(*first).parts(), self.value(*second).parts()].concat());
                Value::Composite(picks.iter().map(|&pick| both.part(pick).clone()).collect())
            }
            (Op::Select, &[condition, yes, no]) => self
                .value(condition)
                .bits()
                .map_or(Value::Unknown, |bits| self.value(if bits != 0 { yes } else { no }).clone()),
            (Op::ExtInst, &[_, function, first, ref rest @ ..]) => call_built_in(
                GlslStd450Op::from_u32(function),
                self.value(first),
                self.value(*rest.first().unwrap_or(&first)),
            ),
            (_, &[a]) => compute(opcode, self.value(a), self.value(a)),
            (_, &[a, b]) => compute(opcode, self.value(a), self.value(b)),
            _ => Value::Unknown,
        };
        // A vector always has its parts, since shuffles and constructors count them.
        let value = if value == Value::Unknown { self.blank(ty, 0) } else { value };
        self.values.insert(id, value);
        Some(())
    }
}
