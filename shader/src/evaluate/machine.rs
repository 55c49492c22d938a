//! Runs a shader on the CPU for all pixels and all uniforms at once, keeping what holds on every path.

use rspirv::dr::{Block, Instruction, Operand};
use rspirv::spirv::{GlslStd450Op, Op, StorageClass, Word};
use rustc_hash::FxHashMap;

use super::value::{Value, call_built_in, compute};
use crate::module::{Module, word};

const MAX_STEPS: usize = 100_000;
const MAX_CALL_DEPTH: usize = 32;
/// Larger arrays stay unknown.
const MAX_PARTS: u32 = 64;
const MAX_TYPE_DEPTH: usize = 3;

/// A variable, and the way into it. `None` is an index that is unknown.
type Pointer = (Word, Vec<Option<u32>>);
pub(crate) type Memory = FxHashMap<Word, Value>;
/// Gets each instruction that uses a texture, with its operands' values, and says what it gives.
pub(crate) type Textures<'a> = &'a mut dyn FnMut(&Instruction, &[&Value]) -> Value;

pub(crate) struct Machine<'m> {
    module: &'m Module,
    textures: Textures<'m>,
    values: FxHashMap<Word, Value>,
    pointers: FxHashMap<Word, Pointer>,
    memory: Memory,
    steps: usize,
}

/// Makes `state` hold only what `other` holds too. Says whether it changed.
fn join(state: &mut Option<Memory>, other: &Memory) -> bool {
    let Some(state) = state else { return state.replace(other.clone()).is_none() };
    let joined = state.iter_mut().map(|(id, value)| value.join(other.get(id).unwrap_or(&Value::Unknown)));
    joined.filter(|&has_changed| has_changed).count() > 0
}

impl<'m> Machine<'m> {
    /// What the global variables hold at the end, or nothing if the shader is too long to follow.
    pub fn run(module: &'m Module, inputs: Memory, textures: Textures<'m>) -> Option<Memory> {
        let (values, pointers, memory) = Default::default();
        let mut machine = Self { module, textures, values, pointers, memory, steps: 0 };
        for instruction in &module.ir.types_global_values {
            machine.step(instruction, 0)?;
        }
        machine.memory.extend(inputs);
        machine.call(module.entry_point()?, &[], 0)?;
        Some(machine.memory)
    }

    fn value(&self, id: Word) -> &Value {
        self.values.get(&id).unwrap_or(&Value::Unknown)
    }

    /// An unknown value with the parts of its type, so that they can become known one by one.
    fn blank(&self, ty: Word, depth: usize) -> Value {
        let Some(ty) = self.module.global(ty).filter(|_| depth < MAX_TYPE_DEPTH) else { return Value::Unknown };
        let repeated = |count: u32| Value::Composite(vec![self.blank(word(ty, 0), depth + 1); count as usize]);
        match ty.class.opcode {
            Op::TypePointer => self.blank(word(ty, 1), depth),
            Op::TypeVector | Op::TypeMatrix => repeated(word(ty, 1)),
            Op::TypeArray => {
                self.value(word(ty, 1)).bits().filter(|&count| count <= MAX_PARTS).map_or(Value::Unknown, repeated)
            }
            Op::TypeStruct if ty.operands.len() <= MAX_PARTS as usize => {
                Value::Composite((0..ty.operands.len()).map(|member| self.blank(word(ty, member), depth + 1)).collect())
            }
            _ => Value::Unknown,
        }
    }

    fn call(&mut self, function: Word, arguments: &[Word], depth: usize) -> Option<Value> {
        let function = self.module.function(function).filter(|_| depth < MAX_CALL_DEPTH)?;
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            match self.pointers.get(argument) {
                Some(pointer) => drop(self.pointers.insert(parameter.result_id?, pointer.clone())),
                None => drop(self.values.insert(parameter.result_id?, self.value(*argument).clone())),
            }
        }
        let places: FxHashMap<_, _> = function.blocks.iter().filter_map(Block::label_id).zip(0..).collect();
        let (mut entries, mut exit, mut result) = (vec![None; function.blocks.len()], None, None::<Value>);
        *entries.first_mut()? = Some(std::mem::take(&mut self.memory));
        // A block comes after those that dominate it, so each sweep sees the values of that sweep.
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (index, block) in function.blocks.iter().enumerate() {
                let Some(entry) = &entries[index] else { continue };
                self.memory.clone_from(entry);
                let (end, body) = block.instructions.split_last()?;
                self.steps = Some(self.steps + body.len() + entry.len()).filter(|&steps| steps < MAX_STEPS)?;
                body.iter().try_for_each(|instruction| self.step(instruction, depth))?;
                if matches!(end.class.opcode, Op::Return | Op::ReturnValue) {
                    join(&mut exit, &self.memory);
                    let value = self.value(word(end, 0));
                    result.get_or_insert_with(|| value.clone()).join(value);
                }
                for next in self.successors(end) {
                    let next: usize = *places.get(&next)?;
                    has_changed |= join(&mut entries[next], &self.memory) && next <= index;
                }
            }
        }
        self.memory = exit?;
        for local in function.blocks[0].instructions.iter().filter(|local| local.class.opcode == Op::Variable) {
            self.memory.remove(&local.result_id?);
        }
        result
    }

    fn successors(&self, end: &Instruction) -> Vec<Word> {
        let targets = end.operands.iter().skip(1).filter_map(Operand::id_ref_any);
        match (end.class.opcode, self.value(word(end, 0)).bits()) {
            (Op::Branch, _) => vec![word(end, 0)],
            (Op::BranchConditional, Some(bits)) => vec![word(end, if bits != 0 { 1 } else { 2 })],
            (Op::BranchConditional | Op::Switch, _) => targets.collect(),
            _ => Vec::new(),
        }
    }

    fn store(&mut self, pointer: Word, value: Value) -> Option<()> {
        let (variable, path) = self.pointers.get(&pointer)?;
        let Some(mut place) = self.memory.get_mut(variable) else { return Some(()) };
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
        let (opcode, ids) = (instruction.class.opcode, || instruction.operands.iter().filter_map(Operand::id_ref_any));
        let is_wide = |ty: &Instruction| matches!(ty.class.opcode, Op::TypeFloat | Op::TypeInt) && word(ty, 0) != 32;
        let value = match (opcode, &operands[..]) {
            (Op::TypeFloat | Op::TypeInt, _) if is_wide(instruction) => return None,
            (Op::Store, &[pointer, value, ..]) => return self.store(pointer, self.value(value).clone()),
            (Op::Variable, rest) => {
                match instruction.operands.first()? {
                    Operand::StorageClass(StorageClass::UniformConstant) => {
                        drop(self.values.insert(id, Value::Image(id)))
                    }
                    Operand::StorageClass(StorageClass::Uniform | StorageClass::StorageBuffer) => {}
                    _ => {
                        let initial = rest.get(1).map_or_else(|| self.blank(ty, 0), |&given| self.value(given).clone());
                        self.memory.insert(id, initial);
                    }
                }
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
                let whole = self.memory.get(variable).unwrap_or(self.value(*variable));
                path.iter().fold(whole, |value, index| value.part(index.unwrap_or(u32::MAX))).clone()
            }
            (Op::Image, &[image]) => self.value(image).clone(),
            (_, [image, ..])
                if instruction.operands[0].id_ref_any().is_some() && matches!(self.value(*image), Value::Image(_)) =>
            {
                let value = |operand: &Operand| self.values.get(&operand.id_ref_any()?);
                let values: Vec<_> =
                    instruction.operands.iter().map(|id| value(id).unwrap_or(&Value::Unknown)).collect();
                (self.textures)(instruction, &values)
            }
            // Any other use of a pointer may write through it.
            _ if ids().any(|id| self.pointers.contains_key(&id)) => {
                for pointer in ids() {
                    self.store(pointer, Value::Unknown);
                }
                Value::Unknown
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
            (Op::Phi, _) => Value::Unknown,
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
