//! Vertex inputs, varyings and fragment outputs.

use framewright::program::{Interface, Port};
use rspirv::spirv::{Decoration, StorageClass, Word};

use crate::error::{ErrorKind, Result, ShaderError};
use crate::module::{Module, Variable};
use crate::names::unescape;
use crate::rewrite::Links;
use crate::syntax::Unit;
use crate::types::Type;

const MAX_LOCATIONS: u64 = 32;

pub(crate) fn locations(
    units: &[Unit],
    modules: &mut [Module],
    links: &Links,
    interface: &mut Interface,
) -> Result<()> {
    let ([vertex_unit, fragment_unit], [vertex, fragment]) = (units, modules) else { return Ok(()) };
    let mut vertex = Stage { unit: vertex_unit, module: vertex };
    let mut fragment = Stage { unit: fragment_unit, module: fragment };
    interface.inputs = vertex.ports(StorageClass::Input)?;
    interface.outputs = fragment.ports(StorageClass::Output)?;

    let mut outputs = vertex.variables(StorageClass::Output)?;
    let mut next = 0;
    for (input, wanted) in fragment.variables(StorageClass::Input)? {
        let link = links.0.iter().find(|(_, name)| *name == input.name);
        let Some(index) = link.and_then(|(name, _)| outputs.iter().position(|(output, _)| output.name == *name)) else {
            if input.is_used {
                let error = fragment.error(&input, ErrorKind::Link, "is read, but no vertex output feeds it");
                let help = format!("{} has no output of that name, location or slot", vertex_unit.start.file().name);
                return Err(error.note(help));
            }
            fragment.module.remove(&input);
            continue;
        };
        let (output, given) = outputs.swap_remove(index);
        if !given.has_shape_of(&wanted) {
            let [given, wanted] = [given, wanted].map(|ty| unescape(&ty.glsl()));
            let why = format!("is {wanted}, which does not match the vertex shader's {given}");
            let help = format!("the output is at {}", vertex_unit.origin_of(&output.name).position());
            return Err(fragment.error(&input, ErrorKind::Link, &why).note(help));
        }
        fragment.place_varying(&input, &wanted, next)?;
        vertex.place_varying(&output, &given, next)?;
        next += given.locations();
    }
    for (output, ty) in outputs {
        vertex.place_varying(&output, &ty, next)?;
        next += ty.locations();
    }
    Ok(())
}

struct Stage<'a> {
    unit: &'a Unit,
    module: &'a mut Module,
}

impl Stage<'_> {
    fn error(&self, variable: &Variable, kind: ErrorKind, why: &str) -> ShaderError {
        self.unit.origin_of(&variable.name).error(kind, format!("\"{}\" {why}", unescape(&variable.name)))
    }

    fn out_of_locations(&self, variable: &Variable) -> ShaderError {
        self.error(variable, ErrorKind::Limit, &format!("does not fit in the {MAX_LOCATIONS} locations of a stage"))
    }

    /// In source order.
    fn variables(&self, class: StorageClass) -> Result<Vec<(Variable, Type)>> {
        let mut variables = self.module.variables();
        variables.retain(|variable| variable.class == class);
        variables
            .sort_by_cached_key(|variable| self.unit.declarations().position(|found| found.name.is(&variable.name)));
        let typed = variables.into_iter().map(|variable| match self.module.type_of(variable.pointee) {
            Some(ty) => Ok((variable, ty)),
            None => Err(self.error(&variable, ErrorKind::Unsupported, "must be made of float, int or uint")),
        });
        typed.collect()
    }

    /// Stated locations are kept, and the other variables take the lowest that are free.
    fn ports(&mut self, class: StorageClass) -> Result<Vec<Port>> {
        let mut variables = self.variables(class)?;
        variables.sort_by_key(|(variable, _)| self.module.decoration(variable.id, Decoration::Location).is_none());
        let (mut ports, mut taken) = (Vec::new(), 0_u64);
        for (variable, ty) in variables {
            let count = ty.locations();
            let mask = |first: u64| (first + count <= MAX_LOCATIONS).then(|| ((1 << count) - 1) << first);
            let stated = self.module.decoration(variable.id, Decoration::Location).map(u64::from);
            let first = stated
                .or_else(|| (0..MAX_LOCATIONS).find(|&first| mask(first).is_some_and(|mask: u64| mask & taken == 0)));
            let (first, mask) =
                first.and_then(|first| Some((first, mask(first)?))).ok_or_else(|| self.out_of_locations(&variable))?;
            if taken & mask != 0 {
                return Err(self.error(&variable, ErrorKind::Link, "has a location that is already taken"));
            }
            taken |= mask;
            // As in OpenGL, an attribute that is never read needs no vertex data.
            if class == StorageClass::Input && !variable.is_used {
                self.module.remove(&variable);
                continue;
            }
            let scalar = ty
                .scalar()
                .ok_or_else(|| self.error(&variable, ErrorKind::Unsupported, "cannot be a struct or block"))?;
            self.module.decorate(&variable, Decoration::Location, first as Word);
            let name = port_name(&variable.name);
            let is_single = matches!(ty, Type::Numeric { columns: 1, .. });
            for index in 0..count {
                let name = if is_single { name.clone() } else { format!("{name}[{index}]") };
                ports.push(Port::new(name, (first + index) as u32, scalar));
            }
        }
        ports.sort_by_key(|port| port.location);
        Ok(ports)
    }

    /// GLSL 3.30 links varyings by name alone, so both ends are named after their location.
    fn place_varying(&mut self, variable: &Variable, ty: &Type, location: u64) -> Result<()> {
        if location + ty.locations() > MAX_LOCATIONS {
            return Err(self.out_of_locations(variable));
        }
        self.module.decorate(variable, Decoration::Location, location as Word);
        self.module.rename(variable.id, &format!("fw_varying_{location}"));
        if let Type::Struct(block) = ty
            && variable.is_block
        {
            self.module.rename(variable.pointee, &format!("fw_varyings_{location}"));
            for index in 0..block.members.len() as Word {
                self.module.rename_member(variable.pointee, index, &format!("member_{index}"));
            }
        }
        Ok(())
    }
}

fn port_name(name: &str) -> String {
    let name = unescape(name);
    match name.strip_prefix("gl_FragData") {
        Some(slot) if !slot.is_empty() => format!("gl_FragData[{slot}]"),
        _ => name,
    }
}
