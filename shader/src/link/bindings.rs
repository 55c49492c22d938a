//! Textures and buffers.

use framewright::Format;
use framewright::program::{Binding, BindingKind, Dimension, Interface, Stages};
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Dim, Op, StorageClass, Word};

use super::uniforms::BLOCK_NAME;
use crate::error::{ErrorKind, Result};
use crate::module::{Module, Variable, word};
use crate::names::unescape;
use crate::syntax::{Declaration, Unit};

pub(crate) fn bindings(units: &[Unit], modules: &mut [Module], interface: &mut Interface) -> Result<()> {
    let mut types = Vec::new();
    for (unit, module) in units.iter().zip(modules) {
        let classes = [StorageClass::UniformConstant, StorageClass::Uniform, StorageClass::StorageBuffer];
        let mut variables = module.variables();
        variables.retain(|variable| classes.contains(&variable.class) && variable.name != BLOCK_NAME);

        for declaration in unit.declarations().filter(|declaration| declaration.is_resource()) {
            let Some(found) = variables.iter().position(|variable| declaration.name.is(&variable.name)) else {
                continue;
            };
            let variable = variables.swap_remove(found);
            let (name, kind) = (unescape(&variable.name), reflect(module, &variable, declaration)?);
            let ty = module.type_of(variable.pointee);
            let index = interface.bindings.iter().position(|known| known.name == name).unwrap_or(types.len());
            if index == types.len() {
                interface.bindings.push(Binding::new(name, kind, Stages::empty()));
                types.push(ty);
            } else if interface.bindings[index].kind != kind || types[index] != ty {
                let error = declaration
                    .name
                    .at
                    .error(ErrorKind::Link, format!("\"{name}\" is declared twice, in different ways"));
                return Err(error.note("both stages must declare it alike"));
            }
            interface.bindings[index].stated = interface.bindings[index].stated.or(declaration.stated_binding);
            if !variable.is_used {
                module.remove(&variable);
                continue;
            }
            interface.bindings[index].stages |= unit.stage;
            module.decorate(&variable, Decoration::DescriptorSet, 0);
            module.decorate(&variable, Decoration::Binding, index as Word + 1);
            if variable.is_block {
                super::name_inner_structs(module, variable.pointee);
                module.rename(variable.pointee, &format!("fw_binding_{index}"));
                module.rename(variable.id, &format!("fw_block_{index}"));
            } else {
                module.rename(variable.id, &format!("fw_binding_{index}"));
            }
        }
        if let Some(other) = variables.first() {
            let message = format!("\"{}\" is a kind of resource that is not supported", unescape(&other.name));
            return Err(unit.origin_of(&other.name).error(ErrorKind::Unsupported, message));
        }
    }
    Ok(())
}

fn reflect(module: &Module, variable: &Variable, declaration: &Declaration) -> Result<BindingKind> {
    let refuse = |why: &str, help: &str| {
        let message = format!("\"{}\" {why}", unescape(&variable.name));
        declaration.name.at.error(ErrorKind::Unsupported, message).note(help)
    };
    let bad_shape = || {
        refuse(
            "has a shape that is not supported",
            "textures are 2D, 2D arrays, cubes, 3D or multisampled, and sampler1D is taken as 2D",
        )
    };
    let ty = module.global(variable.pointee).ok_or_else(bad_shape)?;
    let all_have = |decoration| {
        let mut members = 0..ty.operands.len() as Word;
        module.decoration(variable.id, decoration).is_some()
            || members.all(|member| module.member_decoration(variable.pointee, member, decoration).is_some())
    };
    let (reads, writes) = (!all_have(Decoration::NonReadable), !all_have(Decoration::NonWritable));

    if variable.is_block {
        if ty.class.opcode != Op::TypeStruct {
            return Err(refuse("is an array of blocks, which is not supported", "put the array inside the block"));
        }
        let bytes = module.extent(variable.pointee).0 as u32;
        return Ok(match variable.class {
            StorageClass::Uniform => BindingKind::UniformBuffer { bytes: bytes.next_multiple_of(16) },
            _ => BindingKind::StorageBuffer { bytes, reads, writes },
        });
    }

    let is_sampled = ty.class.opcode == Op::TypeSampledImage;
    let image = if is_sampled { module.global(word(ty, 0)).ok_or_else(bad_shape)? } else { ty };
    let (is_arrayed, is_multisampled) = (word(image, 3) == 1, word(image, 4) == 1);
    let dimension = match (image.operands.get(1), is_arrayed, is_multisampled) {
        (Some(Operand::Dim(Dim::Dim2D)), false, false) => Dimension::Flat,
        (Some(Operand::Dim(Dim::Dim2D)), true, false) => Dimension::Array,
        (Some(Operand::Dim(Dim::Dim2D)), false, true) if is_sampled => Dimension::Multisampled,
        (Some(Operand::Dim(Dim::DimCube)), false, false) => Dimension::Cube,
        (Some(Operand::Dim(Dim::Dim3D)), false, false) => Dimension::Volume,
        _ => return Err(bad_shape()),
    };
    if is_sampled {
        let scalar = module.type_of(word(image, 0)).and_then(|ty| ty.scalar()).ok_or_else(bad_shape)?;
        return Ok(BindingKind::Sampled { dimension, scalar, compares: word(image, 2) == 1 });
    }
    let is_declared =
        |format: &Format| format.image_qualifier().is_some_and(|name| declaration.layout_entry(name).is_some());
    let format = Format::ALL.iter().copied().find(is_declared).ok_or_else(|| {
        let known: Vec<_> = Format::ALL.iter().filter_map(|format| format.image_qualifier()).collect();
        refuse("needs a supported format in its layout qualifier", &format!("the formats are {}", known.join(", ")))
    })?;
    Ok(BindingKind::StorageImage { dimension, format, reads, writes })
}
