//! The block of loose uniforms.

use framewright::program::{Interface, Uniform};
use rspirv::spirv::{Decoration, Word};

use crate::module::Module;
use crate::names::unescape;
use crate::rewrite::UniformBlock;
use crate::types::Type;

pub(super) const BLOCK_NAME: &str = "fw_uniforms";

pub(crate) fn uniforms(modules: &mut [Module], block: &UniformBlock, interface: &mut Interface) {
    interface.defaults = vec![0; block.bytes() as usize];
    for member in &block.members {
        let first = interface.uniforms.len();
        list(unescape(&member.name), &member.ty, member.offset, &mut interface.uniforms);
        let listed = interface.uniforms[first..].iter();
        let offsets = listed.flat_map(|uniform| (0..uniform.components()).map(|index| uniform.component_offset(index)));
        for (offset, value) in offsets.zip(member.default.iter().flatten()) {
            interface.defaults[offset..offset + 4].copy_from_slice(&value.to_ne_bytes());
        }
    }

    for module in modules {
        let Some(variable) = module.variables().into_iter().find(|variable| variable.name == BLOCK_NAME) else {
            continue;
        };
        module.decorate(&variable, Decoration::DescriptorSet, 0);
        module.decorate(&variable, Decoration::Binding, 0);
        // OpenGL links a block only if its members have the same names in both stages.
        module.rename(variable.id, "fw_loose");
        for (index, member) in block.members.iter().enumerate() {
            module.rename_member(variable.pointee, index as Word, &member.name);
        }
        super::name_inner_structs(module, variable.pointee);
    }
}

fn list(name: String, ty: &Type, offset: u64, uniforms: &mut Vec<Uniform>) {
    let (element, elements) = match ty {
        Type::Array(element, length) => (&**element, *length),
        _ => (ty, 1),
    };
    match (ty, element) {
        (_, &Type::Numeric { scalar, rows, columns }) => {
            let mut uniform = Uniform::new(name, scalar, rows, offset as u32);
            (uniform.columns, uniform.elements) = (columns, elements);
            uniforms.push(uniform);
        }
        (Type::Struct(definition), _) => {
            for (member, ty, start) in definition.std140_members() {
                list(format!("{name}.{}", unescape(member)), ty, offset + start, uniforms);
            }
        }
        _ => {
            for index in 0..u64::from(elements) {
                list(format!("{name}[{index}]"), element, offset + index * element.std140_stride(), uniforms);
            }
        }
    }
}
