//! Turns one stage into GLSL that any stage can call: its ports become plain globals, and its names its own.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{ImageOperands, Op, StorageClass, Word};
use spirv_cross2::compile::glsl::{CompilerOptions, GlslVersion};
use spirv_cross2::targets::Glsl;

use super::super::study::{Site, SiteKind};
use crate::link::relax_derivatives;
use crate::module::{Module, fresh_id, word};

pub(super) struct Library {
    module: Module,
    prefix: String,
    names: Vec<(Word, String)>,
}

impl Library {
    /// Each global name starts with `prefix`, and the entry point is `{prefix}_main`.
    pub fn new(module: &Module, prefix: String) -> Self {
        Self { module: Module::of(module.ir.clone()), prefix, names: Vec::new() }
    }

    pub fn name(&mut self, id: Word, name: String) {
        self.names.push((id, name));
    }

    /// Names the block of loose uniforms, or removes it if it is not used.
    pub fn name_uniforms(&mut self, name: String) {
        match self.module.variables().into_iter().find(|variable| variable.class == StorageClass::Uniform) {
            Some(block) if block.is_used => self.name(block.id, name),
            Some(block) => self.module.remove(&block),
            None => {}
        }
    }

    fn fresh(&mut self) -> Word {
        self.module.ir.header.as_mut().map_or(0, fresh_id)
    }

    /// Adds a global variable.
    fn declare(&mut self, ty: Word, name: String) -> Word {
        let (pointer, variable, class) = (self.fresh(), self.fresh(), Operand::StorageClass(StorageClass::Private));
        self.module.ir.types_global_values.extend([
            Instruction::new(Op::TypePointer, None, Some(pointer), vec![class.clone(), Operand::IdRef(ty)]),
            Instruction::new(Op::Variable, Some(pointer), Some(variable), vec![class]),
        ]);
        self.name(variable, name);
        variable
    }

    /// Puts `lines` in the place of the instruction that gives `id`.
    fn replace(&mut self, id: Word, lines: impl FnOnce(&Instruction) -> Vec<Instruction>) {
        let mut blocks = self.module.ir.functions.iter_mut().flat_map(|function| &mut function.blocks);
        let found = blocks.find_map(|block| {
            let index = block.instructions.iter().position(|line| line.result_id == Some(id))?;
            Some((&mut block.instructions, index))
        });
        if let Some((instructions, index)) = found {
            let lines = lines(&instructions[index]);
            instructions.splice(index..=index, lines);
        }
    }

    /// Makes each read of `texture` give the global `texel`, and each query the global `size`, and removes the texture.
    /// Says whether each of the two was declared.
    pub fn supply(&mut self, texture: Word, [texel, size]: [String; 2]) -> [bool; 2] {
        let uses = self.module.texture_uses().filter(|&(_, used)| used == texture);
        let uses: Vec<_> = uses
            .filter_map(|(line, _)| Some((line.result_id?, line.result_type?, line.class.opcode, word(line, 0))))
            .collect();
        let mut globals = [None, None];
        for (id, ty, opcode, _) in uses {
            let which = usize::from(opcode == Op::ImageQuerySizeLod);
            let global = *globals[which].get_or_insert_with(|| self.declare(ty, [&texel, &size][which].clone()));
            self.replace(id, |_| vec![load(ty, id, global)]);
        }
        let mut dead = vec![texture];
        for block in self.module.ir.functions.iter_mut().flat_map(|function| &mut function.blocks) {
            block.instructions.retain(|line| {
                let is_dead = matches!(line.class.opcode, Op::Load | Op::Image) && dead.contains(&word(line, 0));
                dead.extend(line.result_id.filter(|_| is_dead));
                !is_dead
            });
        }
        if let Some(variable) = self.module.variables().into_iter().find(|variable| variable.id == texture) {
            self.module.remove(&variable);
        }
        globals.map(|global| global.is_some())
    }

    /// Makes `site` leave its operand in the global `operand`, and take its gradients from `across` and `down`. A
    /// derivative takes its whole result from `across`.
    pub fn expose(&mut self, site: &Site, names: [String; 3]) {
        let [operand, across, down] = names.map(|name| self.declare(site.ty, name));
        let gradients = [self.fresh(), self.fresh()];
        let store = |value| Instruction::new(Op::Store, None, None, [operand, value].map(Operand::IdRef).into());
        self.replace(site.id, |line| match site.kind {
            SiteKind::Sample(_) => {
                let mut operands = line.operands.clone();
                operands.push(Operand::ImageOperands(ImageOperands::GRAD));
                operands.extend(gradients.map(Operand::IdRef));
                let sample = Instruction::new(Op::ImageSampleExplicitLod, line.result_type, line.result_id, operands);
                vec![
                    store(word(line, 1)),
                    load(site.ty, gradients[0], across),
                    load(site.ty, gradients[1], down),
                    sample,
                ]
            }
            _ => vec![store(word(line, 0)), load(site.ty, site.id, across)],
        });
    }

    pub fn into_glsl(mut self) -> Result<String, String> {
        self.make_ports_private();
        // The kernel's own compilation refines them again, where the GLSL version allows.
        relax_derivatives(&mut self.module);
        let (ir, prefix) = (&mut self.module.ir, &self.prefix);
        let globals = ir.types_global_values.iter().chain(ir.functions.iter().flat_map(|function| &function.def));
        let name = |id: Word| {
            let given = self.names.iter().find(|(named, _)| *named == id).map(|(_, name)| name.clone());
            let name = given.unwrap_or_else(|| format!("{prefix}_{id}"));
            Instruction::new(Op::Name, None, None, vec![Operand::IdRef(id), name.into()])
        };
        ir.debug_names = globals.filter_map(|global| global.result_id).map(name).collect();

        let mut options = CompilerOptions::default();
        options.version = GlslVersion::Glsl450;
        options.enable_420pack_extension = false;
        options.emit_uniform_buffer_as_plain_uniforms = true;
        let words = self.module.words();
        let compiler = spirv_cross2::Compiler::<Glsl>::new(spirv_cross2::Module::from_words(&words));
        let text = compiler.and_then(|compiler| compiler.compile(&options)).map_err(|error| error.to_string())?;
        let text = text.to_string().replacen("#version 450", "", 1).replace("spv", &format!("{prefix}_spv"));
        Ok(text.replacen("void main()", &format!("void {prefix}_main()"), 1))
    }

    fn make_ports_private(&mut self) {
        let ports: Vec<_> = (self.module.ir.types_global_values.iter_mut())
            .filter_map(|global| {
                let Some(Operand::StorageClass(class @ (StorageClass::Input | StorageClass::Output))) =
                    global.operands.first_mut()
                else {
                    return None;
                };
                *class = StorageClass::Private;
                Some(if global.class.opcode == Op::TypePointer { word(global, 1) } else { global.result_id? })
            })
            .collect();
        self.module.remove_binding_numbers();
        let ir = &mut self.module.ir;
        ir.annotations.retain(|note| !ports.contains(&word(note, 0)));
        ir.entry_points.iter_mut().for_each(|entry| entry.operands.truncate(3));
        ir.execution_modes.clear();
    }
}

fn load(ty: Word, id: Word, variable: Word) -> Instruction {
    Instruction::new(Op::Load, Some(ty), Some(id), vec![Operand::IdRef(variable)])
}
