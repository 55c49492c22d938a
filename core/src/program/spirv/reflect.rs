//! Finds the interface of another compiler's SPIR-V, and renumbers its resources as an [`Interface`] has them.

use rustc_hash::FxHashMap;

use super::bindings::{Wanted, allowed, wanted};
use super::fullscreen::fullscreen_vertex;
use super::members::uniforms_of;
use super::module::{Behavior, EntryPoint, Id, Module, Touch, Variable};
use super::numbers::{class, decoration};
use super::ports::MAX_LOCATIONS;
use super::stage::{DAMAGED, SpirvStage, renumbered};
use super::types::Image;
use super::{Checked, agree};
use crate::program::{Binding, BindingKind, Interface, Port, StageCode, Stages};
use crate::resource::Format;
use crate::{Error, ErrorKind, Result};

/// Far more than a program can bind.
const MAX_ELEMENTS: u32 = 1024;

pub(in crate::program) fn reflect(name: &str, stages: &[SpirvStage]) -> Result<(Vec<StageCode>, Interface)> {
    let refuse = |fault: String| Error::new(ErrorKind::Shader, format!("the SPIR-V of \"{name}\" {fault}"));
    let mut interface = Interface::default();
    let mut code =
        stages.iter().map(|stage| add_stage(stage, &mut interface)).collect::<Checked<Vec<_>>>().map_err(refuse)?;
    code.sort_by_key(|code| code.stage.bits());
    match Vec::from_iter(code.iter().map(|code| code.stage))[..] {
        [Stages::FRAGMENT] => code.insert(0, StageCode::new(Stages::VERTEX, fullscreen_vertex())),
        [Stages::COMPUTE] | [Stages::VERTEX, Stages::FRAGMENT] => {}
        ref others => {
            return Err(refuse(format!(
                "must be a compute shader, or a fragment shader with or without a vertex shader, not {others:?}"
            )));
        }
    }
    Ok((code, interface))
}

fn add_stage(stage: &SpirvStage, interface: &mut Interface) -> Checked<StageCode> {
    let words = stage.isolated()?;
    let module = Module::read(&words).ok_or(DAMAGED)?;
    let entry = module.entries.first().ok_or(DAMAGED)?;
    let behavior = module.behavior_of(entry);
    let mut variables: Vec<_> = module.variables.iter().map(|(&id, &variable)| (id, variable)).collect();
    variables.sort_by_key(|&(id, _)| (numbers_of(&module, id), id));

    let mut numbers = FxHashMap::default();
    for (id, variable) in variables {
        let is_used = behavior.touches.contains_key(&id);
        match variable.class {
            class::PUSH_CONSTANT if is_used => add_push_constants(&module, id, variable, interface)?,
            class::UNIFORM_CONSTANT | class::UNIFORM | class::STORAGE_BUFFER => match describe(&module, id, variable) {
                Ok(run) if is_used => drop(numbers.insert(id, add_bindings(run, entry.stage, interface)? as u32 + 1)),
                Err(fault) if is_used => return Err(fault),
                // One that no stage uses may still be bound by its name.
                unused => drop(unused.and_then(|run| add_bindings(run, Stages::empty(), interface))),
            },
            _ => {}
        }
    }
    add_the_rest(&module, entry, &behavior, interface)?;
    Ok(StageCode::new(entry.stage, renumbered(&words, &numbers)?))
}

fn numbers_of(module: &Module, id: Id) -> [u32; 2] {
    [decoration::DESCRIPTOR_SET, decoration::BINDING].map(|kind| module.decorations.of(id, kind).unwrap_or(0))
}

/// GLSL knows a block by its type's name, and other languages by the variable's.
fn name_of(module: &Module, id: Id, variable: Variable) -> String {
    let own = module.name(id, None);
    let block = variable.ty.filter(|_| variable.class != class::UNIFORM_CONSTANT).and_then(|ty| module.name(ty, None));
    let name = if module.is_glsl { block.or(own) } else { own.or(block) };
    let [set, binding] = numbers_of(module, id);
    name.map_or_else(|| format!("{set}.{binding}"), str::to_owned)
}

/// The binding of a resource, or those of an array's elements.
fn describe(module: &Module, id: Id, variable: Variable) -> Checked<Vec<Binding>> {
    let name = name_of(module, id, variable);
    let (wanted, length) = wanted(module, variable).map_err(|what| format!("has {what} as \"{name}\""))?;
    let shape = |image: Image| {
        image.dimension.ok_or_else(|| format!("has \"{name}\", whose shape only a native pass can bind"))
    };
    let allowed = allowed(module, id, variable);
    // Not every language can say `readonly`, so what no code of the module does counts as forbidden too.
    let touch = allowed & module.touches_anywhere(id);
    let (reads, writes) = (touch.contains(Touch::READ), touch.contains(Touch::WRITE));
    let size = |bytes: u64| u32::try_from(bytes).map_err(|_| format!("has \"{name}\", a block of {bytes} bytes"));
    let kind = match wanted {
        Wanted::Sampled(image) => BindingKind::Sampled {
            dimension: shape(image)?,
            scalar: image.scalar,
            compares: image.compares.unwrap_or(false),
        },
        Wanted::Texture(image) => BindingKind::Texture { dimension: shape(image)?, scalar: image.scalar },
        Wanted::Sampler => BindingKind::Sampler,
        Wanted::StorageImage(image) => {
            let format = Format::ALL
                .iter()
                .copied()
                .find(|format| image.format.is_some() && format.image_qualifier() == image.format);
            let format =
                format.ok_or_else(|| format!("has the storage image \"{name}\", which must state its format"))?;
            BindingKind::StorageImage { dimension: shape(image)?, format, reads, writes }
        }
        Wanted::UniformBuffer { bytes, .. } => BindingKind::UniformBuffer { bytes: size(bytes)? },
        Wanted::StorageBuffer { bytes } => BindingKind::StorageBuffer { bytes: size(bytes)?, reads, writes },
    };
    agree!(length.unwrap_or(1) <= MAX_ELEMENTS, "has \"{name}\", an array of over {MAX_ELEMENTS} resources");
    let binding = Binding::new(name, kind, Stages::empty());
    Ok(length.map_or_else(|| vec![binding.clone()], |length| binding.array(length).collect()))
}

/// Resources of one name are one binding. Gives the index of the first.
fn add_bindings(run: Vec<Binding>, stage: Stages, interface: &mut Interface) -> Checked<usize> {
    let bindings = &mut interface.bindings;
    let first = bindings.iter().position(|known| known.name == run[0].name).unwrap_or(bindings.len());
    if first == bindings.len() {
        bindings.extend(run.iter().cloned());
    }
    let known_length = 1 + bindings[first + 1..].iter().take_while(|known| known.element > 0).count();
    agree!(known_length == run.len(), "has \"{}\" twice, with different lengths", run[0].name);
    for (known, binding) in bindings[first..].iter_mut().zip(run) {
        known.kind = either(known.kind, binding.kind)
            .ok_or_else(|| format!("has \"{}\" twice, in different ways", binding.name))?;
        known.stages |= stage;
    }
    Ok(first)
}

/// A kind that serves both stages' declarations of one resource.
fn either(mut one: BindingKind, mut other: BindingKind) -> Option<BindingKind> {
    use BindingKind::{StorageBuffer, StorageImage, UniformBuffer};
    if let (
        StorageImage { reads, writes, .. } | StorageBuffer { reads, writes, .. },
        StorageImage { reads: also_reads, writes: also_writes, .. }
        | StorageBuffer { reads: also_reads, writes: also_writes, .. },
    ) = (&mut one, &mut other)
    {
        (*reads, *writes) = (*reads || *also_reads, *writes || *also_writes);
        (*also_reads, *also_writes) = (*reads, *writes);
    }
    if let (
        UniformBuffer { bytes } | StorageBuffer { bytes, .. },
        UniformBuffer { bytes: more } | StorageBuffer { bytes: more, .. },
    ) = (&mut one, &mut other)
    {
        *bytes = (*bytes).max(*more);
        *more = *bytes;
    }
    (one == other).then_some(one)
}

/// Each stage may declare only the members that it needs.
fn add_push_constants(module: &Module, id: Id, variable: Variable, interface: &mut Interface) -> Checked {
    let block = variable.ty.ok_or("has push constants of no known type")?;
    interface.has_push_constants = true;
    for uniform in uniforms_of(module, block, module.name(id, None).unwrap_or_default())? {
        let end = uniform.component_offset(uniform.components() - 1) + size_of::<u32>();
        interface.defaults.resize(interface.defaults.len().max(end), 0);
        match interface.uniforms.iter().find(|known| known.name == uniform.name) {
            Some(known) => {
                agree!(*known == uniform, "has the push constant \"{}\" twice, in different ways", uniform.name)
            }
            None => interface.uniforms.push(uniform),
        }
    }
    Ok(())
}

fn add_the_rest(module: &Module, entry: &EntryPoint, behavior: &Behavior, interface: &mut Interface) -> Checked {
    match entry.stage {
        Stages::VERTEX => interface.inputs = ports(module, entry, class::INPUT)?,
        Stages::FRAGMENT => {
            interface.outputs = ports(module, entry, class::OUTPUT)?;
            interface.discards = behavior.discards;
        }
        _ => {
            interface.group_size = module.group_size(entry).ok_or("has a work-group size that is computed, or none")?
        }
    }
    Ok(())
}

fn ports(module: &Module, entry: &EntryPoint, class: u32) -> Checked<Vec<Port>> {
    let mut ports = Vec::new();
    for &id in &entry.variables {
        let Some(ty) =
            module.variables.get(&id).filter(|variable| variable.class == class).and_then(|variable| variable.ty)
        else {
            continue;
        };
        let count = module.types.get(ty).map_or(0, |ty| ty.locations);
        agree!(count <= MAX_LOCATIONS, "has an input or output of {count} locations");
        // DXC puts `in.var.` before a semantic, and Slang the name of a parameter before its member's.
        let name = module.name(id, None).and_then(|name| name.rsplit('.').next());
        let locations = module.types.locations(ty, module.decorations.of(id, decoration::LOCATION));
        for (index, &(location, scalar)) in locations.iter().enumerate() {
            let name = match name {
                Some(name) if locations.len() > 1 => format!("{name}[{index}]"),
                Some(name) => name.to_owned(),
                None => format!("location {location}"),
            };
            ports.push(Port::new(name, location, scalar));
        }
    }
    Ok(ports)
}
