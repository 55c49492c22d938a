//! Makes glslang's SPIR-V keep the conventions of the link step.

use framewright::program::Stages;
use rspirv::spirv::{Decoration, StorageClass, Word};
use rustc_hash::FxHashMap;

use super::rewrite::{Link, UniformBlock};
use super::syntax::Unit;
use crate::link::LOOSE_UNIFORMS;
use crate::module::Module;

pub(super) fn annotate(module: &mut Module, unit: &Unit, links: &[Link], uniforms: &UniformBlock) {
    order_variables(module, unit);
    state_bindings(module, unit);
    locate_varyings(module, unit.stage, links);
    name_uniforms(module, uniforms);
}

/// Sorts the variables into source order. glslang writes them in the order of their first uses.
fn order_variables(module: &mut Module, unit: &Unit) {
    let mut places = FxHashMap::default();
    for (place, declaration) in unit.declarations().enumerate() {
        places.entry(&*declaration.name.text).or_insert(place);
    }
    let mut variables = module.variables();
    variables.sort_by_key(|variable| places.get(variable.name.as_str()).copied());
    module.order_variables(&variables);
}

/// Puts back the binding numbers that the author stated. glslang never saw them, since it refuses some that OpenGL takes.
fn state_bindings(module: &mut Module, unit: &Unit) {
    module.remove_binding_numbers();
    let variables = module.variables();
    for declaration in unit.declarations().filter(|declaration| declaration.is_resource()) {
        let Some(binding) = declaration.stated_binding else { continue };
        if let Some(variable) = variables.iter().find(|variable| declaration.name.is(&variable.name)) {
            module.decorate(variable, Decoration::Binding, binding);
        }
    }
}

/// Both ends of a link get its index as their location. The link step then spaces them by their sizes.
fn locate_varyings(module: &mut Module, stage: Stages, links: &[Link]) {
    let variables = module.variables();
    for (index, link) in links.iter().enumerate() {
        let (class, name) = match stage {
            Stages::VERTEX => (StorageClass::Output, &link.output),
            _ => (StorageClass::Input, &link.input),
        };
        if let Some(variable) = variables.iter().find(|variable| variable.class == class && variable.name == *name) {
            module.decorate(variable, Decoration::Location, index as Word);
        }
    }
}

/// Gives the loose uniforms their own names. Those that only the other stage declares were compiled under others.
fn name_uniforms(module: &mut Module, uniforms: &UniformBlock) {
    let Some(block) = module.variables().into_iter().find(|variable| variable.name == LOOSE_UNIFORMS) else { return };
    for (index, member) in uniforms.members.iter().enumerate() {
        module.rename_member(block.pointee, index as Word, &member.name);
    }
}
