//! Checks the textures and buffers that a stage uses against its program's interface.

use super::module::{Id, Module, Touch, Variable};
use super::numbers::{class, decoration};
use super::types::{Form, Image};
use super::{Checked, agree};
use crate::program::{Binding, BindingKind, Interface, Scalar, Stages};

/// The binding of the block of loose uniforms. Those of `Interface::bindings` follow it.
const LOOSE_UNIFORMS: u32 = 0;

/// What a variable needs to have bound.
pub(super) enum Wanted {
    Texture(Image),
    Sampler,
    Sampled(Image),
    StorageImage(Image),
    UniformBuffer { block: Id, bytes: u64 },
    StorageBuffer { bytes: u64 },
}

/// Checks one global variable that the stage uses.
pub(super) fn check(module: &Module, id: Id, touch: Touch, stage: Stages, interface: &Interface) -> Checked {
    let variable = module.variables[&id];
    if matches!(variable.class, class::INPUT | class::OUTPUT | class::PRIVATE | class::WORKGROUP) {
        return Ok(());
    }
    if variable.class == class::PUSH_CONSTANT {
        agree!(interface.has_push_constants, "uses push constants, which the interface lacks");
        let (block, ty) = variable
            .ty
            .and_then(|id| Some((id, module.types.get(id)?)))
            .ok_or("has push constants of no known type")?;
        return check_loose_uniforms(module, &Wanted::UniformBuffer { block, bytes: ty.bytes }, interface);
    }
    let number = module.decorations.of(id, decoration::BINDING).ok_or("uses a resource with no binding number")?;
    let set = module.decorations.of(id, decoration::DESCRIPTOR_SET).unwrap_or(0);
    agree!(set == 0, "uses binding {number} of set {set}, and an interface has only set 0");

    let (wanted, length) = wanted(module, variable).map_err(|what| format!("has {what} at binding {number}"))?;
    if number == LOOSE_UNIFORMS {
        agree!(!interface.has_push_constants, "uses binding 0, and the interface has push constants in its place");
        return check_loose_uniforms(module, &wanted, interface);
    }
    let mut run = interface.bindings.iter().skip(number as usize - 1);
    for element in 0..length.unwrap_or(1) {
        let lack = || match element {
            0 => format!("uses binding {number}, which the interface lacks"),
            _ => format!("has an array of resources at binding {number}, where the interface has room for {element}"),
        };
        let binding = run.next().filter(|binding| binding.element == element).ok_or_else(lack)?;
        agree!(
            binding.stages.contains(stage),
            "uses \"{}\", which the interface gives to {:?}",
            binding.name,
            binding.stages
        );
        check_kind(&wanted, binding)?;
        check_access(allowed(module, id, variable) & touch, binding)?;
    }
    Ok(())
}

/// Each element of an array must go on from the one before, since back ends lay the run out as one.
pub(super) fn check_arrays(interface: &Interface) -> Checked {
    let mut before: Option<&Binding> = None;
    for binding in &interface.bindings {
        let goes_on = |before: &Binding| {
            (before.element.checked_add(1), before.kind, before.stages)
                == (Some(binding.element), binding.kind, binding.stages)
        };
        agree!(
            binding.element == 0 || before.is_some_and(goes_on),
            "has \"{}\", which goes on from no like element",
            binding.name
        );
        before = Some(binding);
    }
    Ok(())
}

/// What each element needs, and how many there are if the variable is an array.
pub(super) fn wanted(module: &Module, variable: Variable) -> Checked<(Wanted, Option<u32>)> {
    let unknown = "a kind of resource that only a native pass can bind";
    let mut id = variable.ty.ok_or(unknown)?;
    let mut array_length = None;
    if let Form::Array { element, length, .. } = module.types.get(id).ok_or(unknown)?.form {
        agree!(length > 0, "an array of resources with no length, which only a native pass can bind,");
        agree!(variable.class == class::UNIFORM_CONSTANT, "an array of buffers, which only a native pass can bind,");
        (id, array_length) = (element, Some(length));
    }
    let ty = module.types.get(id).ok_or(unknown)?;
    // Before SPIR-V 1.3, a storage buffer was a uniform one with this decoration.
    let is_buffer_block = module.decorations.of(id, decoration::BUFFER_BLOCK).is_some();
    let wanted = match (&ty.form, variable.class) {
        (&Form::ImageWithSampler(image), _) => Wanted::Sampled(image),
        (&Form::Image(image), _) if image.is_sampled => Wanted::Texture(image),
        (&Form::Image(image), _) => Wanted::StorageImage(image),
        (Form::Sampler, _) => Wanted::Sampler,
        (Form::Struct(_), class::UNIFORM) if !is_buffer_block => Wanted::UniformBuffer { block: id, bytes: ty.bytes },
        (Form::Struct(_), class::UNIFORM | class::STORAGE_BUFFER) => Wanted::StorageBuffer { bytes: ty.bytes },
        _ => return Err(unknown.into()),
    };
    Ok((wanted, array_length))
}

fn check_loose_uniforms(module: &Module, wanted: &Wanted, interface: &Interface) -> Checked {
    let &Wanted::UniformBuffer { block, bytes } = wanted else {
        return Err(format!("has {} at binding 0, which is for the block of loose uniforms", wanted.describe()));
    };
    let given = interface.defaults.len() as u64;
    agree!(
        !interface.has_push_constants || given.is_multiple_of(4),
        "has push constants, whose defaults are no whole words"
    );
    agree!(bytes.max(1) <= given, "has {bytes} bytes of loose uniforms, and the interface's defaults have {given}");
    for uniform in &interface.uniforms {
        // A block holds a `bool` as a `uint`.
        let is_float = uniform.scalar == Scalar::Float;
        if let Some(found) = module.types.scalar_at(block, uniform.offset.into()) {
            agree!(
                (found == Scalar::Float) == is_float,
                "has {found:?} values where the interface has \"{}\", of {:?} values",
                uniform.name,
                uniform.scalar
            );
        }
    }
    Ok(())
}

fn check_kind(wanted: &Wanted, binding: &Binding) -> Checked {
    let fits = match (wanted, binding.kind) {
        (Wanted::Sampled(image), BindingKind::Sampled { dimension, scalar, compares }) => {
            image.dimension == Some(dimension)
                && image.scalar == scalar
                && image.compares.unwrap_or(compares) == compares
        }
        (Wanted::Texture(image), BindingKind::Texture { dimension, scalar }) => {
            image.dimension == Some(dimension) && image.scalar == scalar
        }
        (Wanted::Sampler, BindingKind::Sampler) => true,
        (Wanted::StorageImage(image), BindingKind::StorageImage { dimension, format, .. }) => {
            let has_format = image.format.is_none() || image.format == format.image_qualifier();
            image.dimension == Some(dimension) && image.scalar == Scalar::of(format) && has_format
        }
        (&Wanted::UniformBuffer { bytes: needed, .. }, BindingKind::UniformBuffer { bytes })
        | (&Wanted::StorageBuffer { bytes: needed }, BindingKind::StorageBuffer { bytes, .. }) => {
            needed <= bytes.into()
        }
        _ => false,
    };
    agree!(fits, "has {} where the interface has \"{}\", a {:?}", wanted.describe(), binding.name, binding.kind);
    Ok(())
}

/// What the variable's `readonly` or `writeonly` leaves possible.
pub(super) fn allowed(module: &Module, id: Id, variable: Variable) -> Touch {
    let members = match variable.ty.and_then(|ty| Some((ty, &module.types.get(ty)?.form))) {
        Some((block, Form::Struct(members))) => Some((block, members.len() as u32)),
        _ => None,
    };
    let has = |decoration| {
        let all_have =
            |(block, count)| (0..count).all(|at| module.decorations.of_member(block, at, decoration).is_some());
        module.decorations.of(id, decoration).is_some() || members.is_some_and(all_have)
    };
    let mut allowed = Touch::all();
    allowed.set(Touch::READ, !has(decoration::NON_READABLE));
    allowed.set(Touch::WRITE, !has(decoration::NON_WRITABLE));
    allowed
}

/// The planner chooses barriers, and culls, by what the interface says that a shader reads and writes.
fn check_access(touch: Touch, binding: &Binding) -> Checked {
    let (BindingKind::StorageImage { reads, writes, .. } | BindingKind::StorageBuffer { reads, writes, .. }) =
        binding.kind
    else {
        return Ok(());
    };
    let name = &binding.name;
    agree!(writes || !touch.contains(Touch::WRITE), "writes \"{name}\", which the interface says that it does not");
    agree!(reads || !touch.contains(Touch::READ), "reads \"{name}\", which the interface says that it does not");
    Ok(())
}

impl Wanted {
    pub fn describe(&self) -> String {
        let shape = |image: &Image| image.dimension.map_or("an unsupported".into(), |shape| format!("a {shape:?}"));
        match self {
            Self::Sampled(image) if image.compares == Some(true) => format!("{} shadow sampler", shape(image)),
            Self::Sampled(image) => format!("{} sampler of {:?} values", shape(image), image.scalar),
            Self::Texture(image) => format!("{} texture with no sampler of its own", shape(image)),
            Self::Sampler => "a separate sampler".to_owned(),
            Self::StorageImage(image) => {
                format!("{} storage image of {}", shape(image), image.format.unwrap_or("any format"))
            }
            Self::UniformBuffer { bytes, .. } => format!("a uniform block of {bytes} bytes"),
            Self::StorageBuffer { bytes } => format!("a storage block of {bytes} bytes"),
        }
    }
}
