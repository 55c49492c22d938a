//! Questions about a SPIR-V module, and small edits to it.

use std::collections::{HashMap, HashSet};

use framewright::program::Scalar;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, Dim, ImageFormat, Op, StorageClass, Word};

use crate::types::{HUGE, Struct, Type};

pub(crate) struct Module {
    pub ir: dr::Module,
    /// Types, constants and global variables.
    globals: HashMap<Word, Instruction>,
    /// Every id that a function mentions. glslang has already dropped the functions that are never called.
    used: HashSet<Word>,
}

/// A global variable.
#[derive(Clone)]
pub(crate) struct Variable {
    pub id: Word,
    /// Its name, or its block's.
    pub name: String,
    pub class: StorageClass,
    pub pointee: Word,
    pub is_block: bool,
    pub is_used: bool,
}

/// The operands of an `OpTypeImage`.
pub(crate) struct ImageType {
    pub component: Word,
    pub dim: Dim,
    pub is_depth: bool,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub is_storage: bool,
    pub format: ImageFormat,
}

impl ImageType {
    pub fn of(definition: &Instruction) -> Option<Self> {
        use Operand::{IdRef, LiteralBit32 as Number};
        let [
            IdRef(component),
            Operand::Dim(dim),
            Number(depth),
            Number(arrayed),
            Number(multisampled),
            Number(sampled),
            Operand::ImageFormat(format),
            ..,
        ] = definition.operands[..]
        else {
            return None;
        };
        Some(Self {
            component,
            dim,
            is_depth: depth == 1,
            is_arrayed: arrayed == 1,
            is_multisampled: multisampled == 1,
            is_storage: sampled == 2,
            format,
        })
    }
}

/// The operand at `index` as an id or a number, or 0.
pub(crate) fn word(instruction: &Instruction, index: usize) -> Word {
    match instruction.operands.get(index) {
        Some(Operand::IdRef(word) | Operand::LiteralBit32(word) | Operand::LiteralExtInstInteger(word)) => *word,
        _ => 0,
    }
}

/// An id that the module does not use yet.
pub(crate) fn fresh_id(header: &mut dr::ModuleHeader) -> Word {
    header.bound += 1;
    header.bound - 1
}

fn is(instruction: &Instruction, opcode: Op, target: Word) -> bool {
    instruction.class.opcode == opcode && word(instruction, 0) == target
}

fn text(instruction: Option<&Instruction>) -> &str {
    match instruction.and_then(|instruction| instruction.operands.last()) {
        Some(Operand::LiteralString(text)) => text,
        _ => "",
    }
}

impl Module {
    pub fn parse(words: &[u32]) -> Option<Self> {
        dr::load_words(words).ok().map(Self::of)
    }

    pub fn of(ir: dr::Module) -> Self {
        let globals = ir.types_global_values.iter().filter_map(|global| Some((global.result_id?, global.clone())));
        let code = ir.functions.iter().flat_map(dr::Function::all_inst_iter);
        let used = code.flat_map(|instruction| &instruction.operands).filter_map(Operand::id_ref_any).collect();
        Self { globals: globals.collect(), used, ir }
    }

    pub fn words(&self) -> Vec<u32> {
        self.ir.assemble()
    }

    pub fn global(&self, id: Word) -> Option<&Instruction> {
        self.globals.get(&id)
    }

    pub fn entry_point(&self) -> Option<Word> {
        Some(word(self.ir.entry_points.first()?, 1))
    }

    pub fn function(&self, id: Word) -> Option<&dr::Function> {
        self.ir.functions.iter().find(|function| function.def_id() == Some(id))
    }

    /// The instructions of all functions.
    pub fn code(&self) -> impl Iterator<Item = &Instruction> {
        self.ir.functions.iter().flat_map(dr::Function::all_inst_iter)
    }

    /// The variables that hold textures.
    pub fn textures(&self) -> impl Iterator<Item = Word> {
        let textures = self.variables().into_iter().filter(|variable| variable.class == StorageClass::UniformConstant);
        textures.map(|texture| texture.id)
    }

    /// Each instruction that reads or asks about a texture, with the variable that the texture was loaded from.
    pub fn texture_uses(&self) -> impl Iterator<Item = (&Instruction, Word)> {
        let mut origins: HashMap<_, _> = self.textures().map(|texture| (texture, texture)).collect();
        self.code().filter_map(move |line| {
            let texture = *origins.get(&line.operands.first()?.id_ref_any()?)?;
            if matches!(line.class.opcode, Op::Load | Op::Image) {
                origins.insert(line.result_id?, texture);
                return None;
            }
            Some((line, texture))
        })
    }

    /// The built-in variables that are no member of a block.
    pub fn built_ins(&self) -> impl Iterator<Item = (BuiltIn, Word)> {
        self.ir.annotations.iter().filter_map(|note| match note.operands[..] {
            [Operand::IdRef(id), _, Operand::BuiltIn(built_in)] => Some((built_in, id)),
            _ => None,
        })
    }

    /// The global variables, without the built-in ones.
    pub fn variables(&self) -> Vec<Variable> {
        let variables = self.ir.types_global_values.iter().filter_map(|global| {
            let (Op::Variable, Some(&Operand::StorageClass(class))) = (global.class.opcode, global.operands.first())
            else {
                return None;
            };
            let (id, pointee) = (global.result_id?, word(self.global(global.result_type?)?, 1));
            let mut element = pointee;
            while matches!(self.global(element)?.class.opcode, Op::TypeArray | Op::TypeRuntimeArray) {
                element = word(self.global(element)?, 0);
            }
            let is_block = self.decoration(element, Decoration::Block).is_some();
            let name = self.name(if is_block { element } else { id }).to_owned();
            let is_built_in = self.decoration(id, Decoration::BuiltIn).is_some()
                || (is_block && self.member_decoration(element, 0, Decoration::BuiltIn).is_some());
            (!is_built_in).then(|| Variable { id, name, class, pointee, is_block, is_used: self.used.contains(&id) })
        });
        variables.collect()
    }

    pub fn name(&self, id: Word) -> &str {
        text(self.ir.debug_names.iter().find(|name| is(name, Op::Name, id)))
    }

    fn member_name(&self, id: Word, member: Word) -> &str {
        text(self.ir.debug_names.iter().find(|name| is(name, Op::MemberName, id) && word(name, 1) == member))
    }

    /// The decoration's number, or 0 if it takes none.
    pub fn decoration(&self, id: Word, decoration: Decoration) -> Option<Word> {
        let mut notes = self.ir.annotations.iter().filter(|note| is(note, Op::Decorate, id));
        notes.find(|note| note.operands[1] == Operand::Decoration(decoration)).map(|note| word(note, 2))
    }

    pub fn member_decoration(&self, id: Word, member: Word, decoration: Decoration) -> Option<Word> {
        let mut notes =
            self.ir.annotations.iter().filter(|note| is(note, Op::MemberDecorate, id) && word(note, 1) == member);
        notes.find(|note| note.operands[2] == Operand::Decoration(decoration)).map(|note| word(note, 3))
    }

    /// `None` for a type that holds anything but 32-bit numbers and booleans.
    pub fn type_of(&self, id: Word) -> Option<Type> {
        let definition = self.global(id)?;
        let (first, second) = (word(definition, 0), word(definition, 1));
        let single = |scalar| Type::Numeric { scalar, rows: 1, columns: 1 };
        Some(match definition.class.opcode {
            Op::TypeBool => single(Scalar::Bool),
            Op::TypeFloat if first == 32 => single(Scalar::Float),
            Op::TypeInt if first == 32 => single(if second == 0 { Scalar::Uint } else { Scalar::Int }),
            Op::TypeVector => Type::Numeric { scalar: self.type_of(first)?.scalar()?, rows: second, columns: 1 },
            Op::TypeMatrix => {
                let rows = word(self.global(first)?, 1);
                Type::Numeric { scalar: self.type_of(first)?.scalar()?, rows, columns: second }
            }
            Op::TypeArray => Type::Array(Box::new(self.type_of(first)?), word(self.global(second)?, 0)),
            Op::TypeStruct => {
                let members = (0..).zip(&definition.operands).map(|(index, member)| {
                    Some((self.member_name(id, index).to_owned(), self.type_of(member.id_ref_any()?)?))
                });
                Type::Struct(Struct { name: self.name(id).to_owned(), members: members.collect::<Option<_>>()? })
            }
            _ => return None,
        })
    }

    /// The size and alignment of a type: as its decorations lay it out, or else as std430 would.
    /// An array with no length takes no room.
    pub fn extent(&self, id: Word) -> (u64, u64) {
        let Some(definition) = self.global(id) else { return (0, 1) };
        let (first, second) = (word(definition, 0), word(definition, 1));
        let repeat = |count: Word| {
            let (size, alignment) = self.extent(first);
            let stride =
                self.decoration(id, Decoration::ArrayStride).map_or(size.next_multiple_of(alignment), u64::from);
            ((stride * u64::from(count)).min(HUGE), alignment)
        };
        match definition.class.opcode {
            Op::TypeFloat | Op::TypeInt => (u64::from(first / 8), u64::from(first / 8)),
            Op::TypeVector => {
                (self.extent(first).0 * u64::from(second), self.extent(first).0 * u64::from(second.next_power_of_two()))
            }
            Op::TypeMatrix => repeat(second),
            Op::TypeArray => repeat(self.global(second).map_or(0, |length| word(length, 0))),
            Op::TypeRuntimeArray => repeat(0),
            Op::TypeStruct => (0..definition.operands.len()).fold((0, 1), |(end, widest): (u64, u64), index| {
                let member = word(definition, index);
                let (size, alignment) = self.extent(member);
                let size = self.matrix_size(id, index as Word, member).unwrap_or(size);
                let offset = self.member_decoration(id, index as Word, Decoration::Offset);
                let offset = offset.map_or(end.next_multiple_of(alignment), u64::from);
                (end.max(offset + size).min(HUGE), widest.max(alignment))
            }),
            _ => (4, 4),
        }
    }

    /// A matrix's stride and order belong to the member that holds it, and not to its type.
    fn matrix_size(&self, parent: Word, index: Word, member: Word) -> Option<u64> {
        let matrix = self.global(member).filter(|ty| ty.class.opcode == Op::TypeMatrix)?;
        let by_rows = self.member_decoration(parent, index, Decoration::RowMajor).is_some();
        let vectors = word(if by_rows { self.global(word(matrix, 0))? } else { matrix }, 1);
        Some(u64::from(self.member_decoration(parent, index, Decoration::MatrixStride)?) * u64::from(vectors))
    }

    /// The components of the constant that a global variable starts as.
    pub fn initial_value(&self, variable: Word) -> Option<Vec<u32>> {
        let value = match word(self.global(variable)?, 1) {
            0 => word(self.code().find(|instruction| is(instruction, Op::Store, variable))?, 1),
            initialiser => initialiser,
        };
        let mut components = Vec::new();
        self.flatten(value, &mut components).map(|()| components)
    }

    fn flatten(&self, id: Word, components: &mut Vec<u32>) -> Option<()> {
        let constant = self.global(id)?;
        match constant.class.opcode {
            Op::Constant => components.push(word(constant, 0)),
            Op::ConstantTrue => components.push(1),
            Op::ConstantFalse => components.push(0),
            Op::ConstantComposite => {
                constant.operands.iter().try_for_each(|part| self.flatten(part.id_ref_any()?, components))?;
            }
            _ => return None,
        }
        Some(())
    }

    pub fn rename(&mut self, id: Word, name: &str) {
        self.ir.debug_names.retain(|known| !is(known, Op::Name, id));
        self.ir.debug_names.push(Instruction::new(Op::Name, None, None, vec![Operand::IdRef(id), name.into()]));
    }

    pub fn rename_member(&mut self, id: Word, member: Word, name: &str) {
        for known in &mut self.ir.debug_names {
            if is(known, Op::MemberName, id) && word(known, 1) == member {
                known.operands[2] = name.into();
            }
        }
    }

    /// Sets a decoration that takes one number, and takes it off the members.
    pub fn decorate(&mut self, variable: &Variable, decoration: Decoration, value: Word) {
        let kind = Operand::Decoration(decoration);
        let replaced =
            |note: &Instruction| is(note, Op::Decorate, variable.id) || is(note, Op::MemberDecorate, variable.pointee);
        self.ir.annotations.retain(|note| !(replaced(note) && note.operands.contains(&kind)));
        let operands = vec![Operand::IdRef(variable.id), kind, Operand::LiteralBit32(value)];
        self.ir.annotations.push(Instruction::new(Op::Decorate, None, None, operands));
    }

    /// Declares these global variables after all else, in this order.
    pub fn order_variables(&mut self, variables: &[Variable]) {
        let places: HashMap<_, _> =
            variables.iter().enumerate().map(|(place, variable)| (variable.id, place)).collect();
        self.ir.types_global_values.sort_by_cached_key(|global| places.get(&global.result_id?).copied());
    }

    pub fn remove_binding_numbers(&mut self) {
        let numbering = [Decoration::Binding, Decoration::DescriptorSet].map(Operand::Decoration);
        self.ir.annotations.retain(|note| !numbering.iter().any(|decoration| note.operands.contains(decoration)));
    }

    /// Removes a variable that no function uses.
    pub fn remove(&mut self, variable: &Variable) {
        self.ir.types_global_values.retain(|global| global.result_id != Some(variable.id));
        self.ir.debug_names.retain(|name| word(name, 0) != variable.id);
        self.ir.annotations.retain(|note| word(note, 0) != variable.id);
        for entry_point in &mut self.ir.entry_points {
            entry_point.operands.retain(|operand| *operand != Operand::IdRef(variable.id));
        }
    }
}
