//! Textures and buffers.

use framewright::Format;
use framewright::program::{Binding, BindingKind, Dimension, Interface, Stages};
use rspirv::dr::Instruction;
use rspirv::spirv::{Decoration, Dim, Op, StorageClass, Word};

use super::{LOOSE_UNIFORMS, Stage};
use crate::error::{ErrorKind, Result};
use crate::module::{ImageType, Module, Variable, word};
use crate::names::unescape;

const RESOURCE_CLASSES: [StorageClass; 3] =
    [StorageClass::UniformConstant, StorageClass::Uniform, StorageClass::StorageBuffer];

/// Lists each resource once, and numbers it by its place in that list. A stage loses those that it never uses.
pub(super) fn link(stages: &mut [Stage], interface: &mut Interface) -> Result<()> {
    // For each binding, the type of its block and the length of its array.
    let mut types = Vec::new();
    for stage in stages {
        let mut variables = stage.module.variables();
        variables.retain(|variable| RESOURCE_CLASSES.contains(&variable.class) && variable.name != LOOSE_UNIFORMS);
        for variable in &variables {
            let (element, length) = elements(stage, variable)?;
            let mut declared =
                Binding::new(unescape(&variable.name), reflect(stage, variable, element)?, Stages::empty());
            declared.stated = stage.module.decoration(variable.id, Decoration::Binding);
            let run: Vec<_> = length.map_or_else(|| vec![declared.clone()], |length| declared.array(length).collect());
            let form = (stage.module.type_of(variable.pointee), length);
            let index = interface.bindings.iter().position(|known| known.name == run[0].name).unwrap_or(types.len());
            if index == types.len() {
                interface.bindings.extend(run.iter().cloned());
                types.resize(interface.bindings.len(), form);
            } else if interface.bindings[index].kind != declared.kind || types[index] != form {
                let error = stage.error(variable, ErrorKind::Link, "is declared twice, in different ways");
                return Err(error.note("both stages must declare it alike"));
            }

            for (binding, declared) in interface.bindings[index..].iter_mut().zip(&run) {
                binding.stated = binding.stated.or(declared.stated);
                binding.stages.set(stage.kind, variable.is_used || binding.stages.contains(stage.kind));
            }
            if variable.is_used {
                bind(&mut stage.module, variable, index);
            } else {
                stage.module.remove(variable);
            }
        }
    }
    Ok(())
}

/// The type of a variable, or of its elements with their count if it is an array of textures.
fn elements(stage: &Stage, variable: &Variable) -> Result<(Word, Option<u32>)> {
    /// Far more than a program can bind.
    const MAX_ELEMENTS: u32 = 1024;
    let module = &stage.module;
    let is_array = |ty: &&Instruction| matches!(ty.class.opcode, Op::TypeArray | Op::TypeRuntimeArray);
    let Some(array) = module.global(variable.pointee).filter(is_array).filter(|_| !variable.is_block) else {
        return Ok((variable.pointee, None));
    };
    let refuse = |why: &str| stage.error(variable, ErrorKind::Unsupported, why);
    let element = word(array, 0);
    if module.global(element).is_some_and(|ty| ty.class.opcode == Op::TypeSampler) {
        return Err(refuse("is an array of separate samplers, which is not supported"));
    }
    let length =
        array.operands.get(1).and_then(|length| module.global(length.id_ref_any()?)).map(|constant| word(constant, 0));
    let length = length.filter(|length| (1..=MAX_ELEMENTS).contains(length));
    let length = length.ok_or_else(|| refuse(&format!("is an array, so it needs a size of at most {MAX_ELEMENTS}")))?;
    Ok((element, Some(length)))
}

/// Vulkan finds it by its number, and OpenGL by its name.
fn bind(module: &mut Module, variable: &Variable, index: usize) {
    module.decorate(variable, Decoration::DescriptorSet, 0);
    // The loose uniforms have binding 0.
    module.decorate(variable, Decoration::Binding, index as Word + 1);
    if variable.is_block {
        super::name_inner_structs(module, variable.pointee);
        module.rename(variable.pointee, &format!("fw_binding_{index}"));
        module.rename(variable.id, &format!("fw_block_{index}"));
    } else {
        module.rename(variable.id, &format!("fw_binding_{index}"));
    }
}

fn reflect(stage: &Stage, variable: &Variable, ty: Word) -> Result<BindingKind> {
    let module = &stage.module;
    let refuse = |why: &str| stage.error(variable, ErrorKind::Unsupported, why);
    let unknown = || refuse("is a kind of resource that is not supported");
    let ty = module.global(ty).ok_or_else(unknown)?;
    if ty.class.opcode == Op::TypeSampler {
        return Ok(BindingKind::Sampler);
    }
    let is_wholly = |decoration| {
        let mut members = 0..ty.operands.len() as Word;
        module.decoration(variable.id, decoration).is_some()
            || members.all(|member| module.member_decoration(variable.pointee, member, decoration).is_some())
    };
    let reads = !is_wholly(Decoration::NonReadable);
    let writes = !is_wholly(Decoration::NonWritable);

    if variable.is_block {
        if ty.class.opcode != Op::TypeStruct {
            return Err(refuse("is an array of blocks, which is not supported").note("put the array inside the block"));
        }
        let (bytes, _) = module.extent(variable.pointee);
        let bytes = bytes as u32;
        return Ok(match variable.class {
            StorageClass::Uniform => BindingKind::UniformBuffer { bytes: bytes.next_multiple_of(16) },
            _ => BindingKind::StorageBuffer { bytes, reads, writes },
        });
    }

    let is_combined = ty.class.opcode == Op::TypeSampledImage;
    let image = if is_combined { module.global(word(ty, 0)) } else { Some(ty) };
    let image = image.and_then(ImageType::of).ok_or_else(unknown)?;
    let bad_shape = || {
        let shapes = "textures are 2D, 2D arrays, cubes, cube arrays, 3D or multisampled, and sampler1D is taken as 2D";
        refuse("has a shape that is not supported").note(shapes)
    };
    let dimension = image.dimension().ok_or_else(bad_shape)?;
    if !image.is_storage {
        let scalar = module.type_of(image.component).and_then(|ty| ty.scalar()).ok_or_else(bad_shape)?;
        return Ok(match is_combined {
            true => BindingKind::Sampled { dimension, scalar, compares: image.is_depth },
            false => BindingKind::Texture { dimension, scalar },
        });
    }
    let format = image.storage_format().ok_or_else(|| {
        let known: Vec<_> = Format::ALL.iter().filter_map(|format| format.image_qualifier()).collect();
        refuse("needs a supported format in its layout qualifier").note(format!("the formats are {}", known.join(", ")))
    })?;
    Ok(BindingKind::StorageImage { dimension, format, reads, writes })
}

impl ImageType {
    fn dimension(&self) -> Option<Dimension> {
        match self.dim {
            Dim::Dim2D if self.is_multisampled => {
                (!self.is_arrayed && !self.is_storage).then_some(Dimension::Multisampled)
            }
            Dim::Dim2D if self.is_arrayed => Some(Dimension::Array),
            Dim::Dim2D => Some(Dimension::Flat),
            Dim::DimCube if self.is_arrayed => Some(Dimension::CubeArray),
            Dim::DimCube => Some(Dimension::Cube),
            Dim::Dim3D => Some(Dimension::Volume),
            _ => None,
        }
    }

    /// SPIR-V names the formats as GLSL's qualifiers do, but for letter case and underscores.
    fn storage_format(&self) -> Option<Format> {
        let name = format!("{:?}", self.format);
        let is_named = |qualifier: &str| qualifier.replace('_', "").eq_ignore_ascii_case(&name);
        Format::ALL.iter().copied().find(|format| format.image_qualifier().is_some_and(is_named))
    }
}
