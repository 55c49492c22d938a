//! Reads what a module declares, and what each of its functions does with its global variables.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::numbers::{BUILT_IN_WORKGROUP_SIZE, GLSL_LANGUAGES, class, decoration, mode, model, op};
use super::samplings::Samplings;
use super::types::{Form, Types};
use super::words::{Instruction, instructions, split_string};
use crate::program::Stages;

/// The number by which a module names a type, a variable, a function or a value.
pub(super) type Id = u32;

/// The first operand of each decoration, or 0 if it has none.
#[derive(Default)]
pub(super) struct Decorations(FxHashMap<(Id, Option<u32>, u32), u32>);

impl Decorations {
    pub fn of(&self, id: Id, decoration: u32) -> Option<u32> {
        self.0.get(&(id, None, decoration)).copied()
    }

    pub fn of_member(&self, id: Id, member: u32, decoration: u32) -> Option<u32> {
        self.0.get(&(id, Some(member), decoration)).copied()
    }

    fn add(&mut self, id: Id, member: Option<u32>, decoration: u32, operands: &[u32]) {
        self.0.insert((id, member, decoration), operands.first().copied().unwrap_or(0));
    }
}

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub class: u32,
    /// The type of its value, unless that is of no kind that [`Types`] knows.
    pub ty: Option<Id>,
}

bitflags::bitflags! {
    /// What code does to a variable's contents. It can also use one and do neither, as when it asks for a length.
    #[derive(Clone, Copy, Default)]
    pub(super) struct Touch: u8 {
        const READ = 1;
        const WRITE = 1 << 1;
    }
}

/// What a function does, by itself or with all that it calls.
#[derive(Default)]
pub(super) struct Behavior {
    pub touches: BTreeMap<Id, Touch>,
    pub discards: bool,
    calls: Vec<Id>,
}

pub(super) struct EntryPoint {
    pub name: String,
    /// Empty for a stage that no program can have.
    pub stage: Stages,
    pub function: Id,
    /// The global variables that it lists. Its inputs and outputs are among them.
    pub variables: Vec<Id>,
}

#[derive(Default)]
pub(super) struct Module {
    pub capabilities: Vec<u32>,
    pub decorations: Decorations,
    pub types: Types,
    pub variables: FxHashMap<Id, Variable>,
    pub entries: Vec<EntryPoint>,
    /// Of ids, and of the members of structs.
    pub names: FxHashMap<(Id, Option<u32>), String>,
    pub is_glsl: bool,
    pub samplings: Samplings,
    constants: FxHashMap<Id, u32>,
    /// By entry point: its group size in numbers, or in the ids of constants.
    group_sizes: FxHashMap<Id, [u32; 3]>,
    group_size_ids: FxHashMap<Id, [Id; 3]>,
    /// The constant that is decorated as the group size. It overrides both of the above.
    built_in_group_size: Option<[Id; 3]>,
    functions: FxHashMap<Id, Behavior>,
    open_function: Option<Id>,
    /// The global variable that each pointer, or each loaded image, leads back to.
    roots: FxHashMap<Id, Id>,
}

impl Module {
    /// `None` unless the words are a header and whole instructions, with all of each function that they name.
    pub fn read(words: &[u32]) -> Option<Self> {
        let mut module = Self::default();
        let mut ended = FxHashSet::default();
        for Instruction { opcode, operands } in instructions(words)? {
            module.samplings.note(opcode, operands);
            match (opcode, operands) {
                (op::FUNCTION, &[_, id, ..]) => module.open_function = Some(id),
                (op::FUNCTION_END, _) => drop(ended.insert(module.open_function.take()?)),
                _ if module.open_function.is_some() => module.note_code(opcode, operands),
                _ => module.note_declaration(opcode, operands),
            }
        }
        let starts = module.entries.iter().map(|entry| &entry.function);
        let callees = module.functions.values().flat_map(|function| &function.calls);
        let is_whole = module.open_function.is_none() && starts.chain(callees).all(|id| ended.contains(id));
        is_whole.then_some(module)
    }

    fn note_declaration(&mut self, opcode: u32, operands: &[u32]) {
        match (opcode, operands) {
            (op::CAPABILITY, &[capability]) => self.capabilities.push(capability),
            (op::ENTRY_POINT, &[model, function, ref rest @ ..]) => {
                let stage = match model {
                    model::VERTEX => Stages::VERTEX,
                    model::FRAGMENT => Stages::FRAGMENT,
                    model::COMPUTE => Stages::COMPUTE,
                    _ => Stages::empty(),
                };
                let (name, variables) = split_string(rest);
                self.entries.push(EntryPoint { name, stage, function, variables: variables.to_vec() });
            }
            (op::SOURCE, [language, ..]) => self.is_glsl = GLSL_LANGUAGES.contains(language),
            (op::NAME, &[id, ref text @ ..]) => drop(self.names.insert((id, None), split_string(text).0)),
            (op::MEMBER_NAME, &[id, member, ref text @ ..]) => {
                drop(self.names.insert((id, Some(member)), split_string(text).0))
            }
            (op::EXECUTION_MODE, &[function, mode::LOCAL_SIZE, x, y, z]) => {
                self.group_sizes.insert(function, [x, y, z]);
            }
            (op::EXECUTION_MODE_ID, &[function, mode::LOCAL_SIZE_ID, x, y, z]) => {
                self.group_size_ids.insert(function, [x, y, z]);
            }
            (op::DECORATE, &[id, decoration, ref values @ ..]) => self.decorations.add(id, None, decoration, values),
            (op::MEMBER_DECORATE, &[id, member, decoration, ref values @ ..]) => {
                self.decorations.add(id, Some(member), decoration, values);
            }
            (op::GROUP_DECORATE, &[group, ref targets @ ..]) => self.spread_decorations(group, targets),
            (op::CONSTANT | op::SPEC_CONSTANT, &[_, id, value, ..]) => {
                self.constants.insert(id, value);
            }
            (op::CONSTANT_COMPOSITE | op::SPEC_CONSTANT_COMPOSITE, &[_, id, x, y, z])
                if self.decorations.of(id, decoration::BUILT_IN) == Some(BUILT_IN_WORKGROUP_SIZE) =>
            {
                self.built_in_group_size = Some([x, y, z]);
            }
            (op::VARIABLE, &[pointer, id, class, ..]) if class != class::FUNCTION => {
                let ty = match self.types.get(pointer).map(|pointer| &pointer.form) {
                    Some(&Form::Pointer(pointee)) => Some(pointee),
                    _ => None,
                };
                self.variables.insert(id, Variable { class, ty });
                self.roots.insert(id, id);
            }
            _ => self.types.add(opcode, operands, &self.decorations, &self.constants),
        }
    }

    fn spread_decorations(&mut self, group: Id, targets: &[Id]) {
        use decoration::{BINDING, BUFFER_BLOCK, DESCRIPTOR_SET, LOCATION, NON_READABLE, NON_WRITABLE};
        for kind in [BINDING, BUFFER_BLOCK, DESCRIPTOR_SET, LOCATION, NON_READABLE, NON_WRITABLE] {
            let Some(value) = self.decorations.of(group, kind) else { continue };
            for &target in targets {
                self.decorations.add(target, None, kind, &[value]);
            }
        }
    }

    fn note_code(&mut self, opcode: u32, operands: &[u32]) {
        match (opcode, operands) {
            (op::LOAD, &[_, result, pointer, ..]) => {
                let variable = self.roots.get(&pointer).map(|root| self.variables[root]);
                // Loading an image gives its handle, and reads none of its texels.
                if variable.is_some_and(|variable| variable.class == class::UNIFORM_CONSTANT) {
                    self.derive(result, pointer);
                } else {
                    self.touch(pointer, Touch::READ);
                }
            }
            (
                op::ACCESS_CHAIN..=op::PTR_ACCESS_CHAIN | op::COPY_OBJECT | op::IMAGE_TEXEL_POINTER,
                &[_, result, base, ..],
            ) => {
                self.derive(result, base);
            }
            (op::ARRAY_LENGTH, &[_, _, block, ..]) => self.touch(block, Touch::empty()),
            (op::IMAGE_READ | op::ATOMIC_LOAD, &[_, _, source, ..]) => self.touch(source, Touch::READ),
            (op::STORE | op::IMAGE_WRITE | op::ATOMIC_STORE, &[target, ..]) => self.touch(target, Touch::WRITE),
            (op::ATOMIC_EXCHANGE..=op::ATOMIC_XOR, &[_, _, target, ..]) => self.touch(target, Touch::all()),
            (op::COPY_MEMORY, &[target, source, ..]) => {
                self.touch(target, Touch::WRITE);
                self.touch(source, Touch::READ);
            }
            (op::FUNCTION_CALL, &[_, _, callee, ref arguments @ ..]) => {
                self.behavior().calls.push(callee);
                arguments.iter().for_each(|&argument| self.touch(argument, Touch::all()));
            }
            // `modf` and `frexp` store through a pointer, and the interpolation functions read through one.
            (op::EXT_INST, [_, _, _, _, arguments @ ..]) => {
                arguments.iter().for_each(|&argument| self.touch(argument, Touch::WRITE));
            }
            (op::KILL | op::TERMINATE_INVOCATION | op::DEMOTE_TO_HELPER_INVOCATION, _) => {
                self.behavior().discards = true;
            }
            _ => {}
        }
    }

    fn behavior(&mut self) -> &mut Behavior {
        self.functions.entry(self.open_function.unwrap_or_default()).or_default()
    }

    fn touch(&mut self, pointer: Id, touch: Touch) {
        if let Some(&root) = self.roots.get(&pointer) {
            *self.behavior().touches.entry(root).or_default() |= touch;
        }
    }

    fn derive(&mut self, result: Id, base: Id) {
        self.touch(base, Touch::empty());
        if let Some(&root) = self.roots.get(&base) {
            self.roots.insert(result, root);
        }
    }

    pub fn main(&self, stage: Stages) -> Option<&EntryPoint> {
        self.entries.iter().find(|entry| entry.stage == stage && entry.name == "main")
    }

    pub fn name(&self, id: Id, member: Option<u32>) -> Option<&str> {
        self.names.get(&(id, member)).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// What an entry point does, with all the functions that it can reach.
    pub fn behavior_of(&self, entry: &EntryPoint) -> Behavior {
        let mut all = Behavior::default();
        let mut seen = FxHashSet::from_iter([entry.function]);
        let mut pending = vec![entry.function];
        while let Some(id) = pending.pop() {
            let Some(function) = self.functions.get(&id) else { continue };
            all.discards |= function.discards;
            for (&variable, &touch) in &function.touches {
                *all.touches.entry(variable).or_default() |= touch;
            }
            pending.extend(function.calls.iter().filter(|&&callee| seen.insert(callee)));
        }
        all
    }

    /// What any function at all does with a variable.
    pub fn touches_anywhere(&self, variable: Id) -> Touch {
        self.functions.values().filter_map(|function| function.touches.get(&variable).copied()).collect()
    }

    pub fn group_size(&self, entry: &EntryPoint) -> Option<[u32; 3]> {
        let ids = self.built_in_group_size.or_else(|| self.group_size_ids.get(&entry.function).copied());
        match ids {
            Some([x, y, z]) => Some([*self.constants.get(&x)?, *self.constants.get(&y)?, *self.constants.get(&z)?]),
            None => self.group_sizes.get(&entry.function).copied(),
        }
    }
}
