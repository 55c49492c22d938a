//! Checks what a shader declares against its interface and the device. Drivers need not refuse any of this.

use ash::vk;
use framewright::program::{Program, StageCode, Stages};
use framewright::{Error, ErrorKind, Result};
use rustc_hash::FxHashMap;

use crate::error::ensure;
use crate::gpu::Gpu;
use crate::state;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
/// SPIR-V 1.6, the last that Vulkan 1.3 takes.
const LAST_VERSION: u32 = 0x0001_0600;
const MAIN: u32 = u32::from_le_bytes(*b"main");

mod op {
    pub const ENTRY_POINT: u32 = 15;
    pub const CAPABILITY: u32 = 17;
    pub const TYPE_MATRIX: u32 = 24;
    pub const TYPE_ARRAY: u32 = 28;
    pub const TYPE_STRUCT: u32 = 30;
    pub const TYPE_POINTER: u32 = 32;
    pub const CONSTANT: u32 = 43;
    pub const VARIABLE: u32 = 59;
    pub const DECORATE: u32 = 71;
}

mod decoration {
    pub const LOCATION: u32 = 30;
    pub const BINDING: u32 = 33;
    pub const DESCRIPTOR_SET: u32 = 34;
}

mod class {
    pub const INPUT: u32 = 1;
    pub const OUTPUT: u32 = 3;
}

/// What a module declares.
#[derive(Default)]
struct Declarations {
    capabilities: Vec<u32>,
    /// The stages that have an entry point called `main`.
    mains: Stages,
    last_binding: u32,
    last_set: u32,
    /// One past the last location of an input, and of an output.
    input_locations: u32,
    output_locations: u32,
}

impl Declarations {
    /// `None` unless the words are a header and whole instructions.
    fn of(words: &[u32]) -> Option<Self> {
        let (&[MAGIC, ..=LAST_VERSION, ..], mut rest) = words.split_first_chunk::<HEADER_WORDS>()? else { return None };
        // By id: a constant's value, or how many locations a type takes if that is not one.
        let mut sizes = FxHashMap::<u32, u32>::default();
        let (mut found, mut locations) = (Self::default(), FxHashMap::default());
        while let Some(&first) = rest.first() {
            let operands = rest.split_off(..(first >> 16) as usize)?.get(1..)?;
            let size = |id: &u32| sizes.get(id).copied().unwrap_or(1);
            match (first & 0xffff, operands) {
                (op::CAPABILITY, &[capability]) => found.capabilities.push(capability),
                (op::ENTRY_POINT, &[model, _, MAIN, 0, ..]) => found.mains |= stage_of(model),
                (op::DECORATE, &[_, decoration::BINDING, n]) => found.last_binding = found.last_binding.max(n),
                (op::DECORATE, &[_, decoration::DESCRIPTOR_SET, n]) => found.last_set = found.last_set.max(n),
                (op::DECORATE, &[id, decoration::LOCATION, location]) => _ = locations.insert(id, location),
                (op::CONSTANT, &[_, id, count]) | (op::TYPE_MATRIX, &[id, _, count]) => _ = sizes.insert(id, count),
                (op::TYPE_ARRAY, [id, item, length]) => _ = sizes.insert(*id, size(item).saturating_mul(size(length))),
                (op::TYPE_STRUCT, [id, members @ ..]) | (op::TYPE_POINTER, [id, _, members @ ..]) => {
                    sizes.insert(*id, members.iter().map(size).fold(0, u32::saturating_add));
                }
                (op::VARIABLE, [pointer, id, class, ..]) => {
                    let end = locations.get(id).map_or(0, |location: &u32| location.saturating_add(size(pointer)));
                    match *class {
                        class::INPUT => found.input_locations = found.input_locations.max(end),
                        class::OUTPUT => found.output_locations = found.output_locations.max(end),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        Some(found)
    }
}

fn stage_of(execution_model: u32) -> Stages {
    match execution_model {
        0 => Stages::VERTEX,
        4 => Stages::FRAGMENT,
        5 => Stages::COMPUTE,
        _ => Stages::empty(),
    }
}

pub(crate) fn check(gpu: &Gpu, program: &Program, code: &StageCode) -> Result<()> {
    let (name, stage, limits) = (program.name(), code.stage, gpu.limits());
    let declared = Declarations::of(&code.spirv)
        .ok_or_else(|| Error::new(ErrorKind::Shader, format!("\"{name}\" has no SPIR-V for Vulkan 1.3")))?;
    ensure!(declared.mains.contains(stage), Shader, "\"{name}\" has no entry point `main` for {stage:?}");
    ensure!(
        declared.last_set == 0 && declared.last_binding as usize <= program.interface().bindings.len(),
        Shader,
        "the code of \"{name}\" has a binding that its interface lacks"
    );
    for capability in declared.capabilities {
        ensure!(
            has_capability(gpu, stage, capability),
            Unsupported,
            "\"{name}\" needs SPIR-V capability {capability}, whose feature is not enabled on this device"
        );
    }
    let (inputs, outputs) = match stage {
        Stages::VERTEX => (limits.max_vertex_input_attributes, limits.max_vertex_output_components / 4),
        _ => (limits.max_fragment_input_components / 4, limits.max_fragment_output_attachments),
    };
    for (what, count, most) in [("in", declared.input_locations, inputs), ("out", declared.output_locations, outputs)] {
        ensure!(count <= most, Limit, "\"{name}\" has {count} `{what}` locations, and the device allows {most}");
    }
    Ok(())
}

fn has_capability(gpu: &Gpu, stage: Stages, capability: u32) -> bool {
    const MATRIX: u32 = 0;
    const SHADER: u32 = 1;
    const GEOMETRY: u32 = 2;
    const FLOAT_64: u32 = 10;
    const INT_64: u32 = 11;
    const IMAGE_GATHER_EXTENDED: u32 = 25;
    const CLIP_DISTANCE: u32 = 32;
    const CULL_DISTANCE: u32 = 33;
    const SAMPLE_RATE_SHADING: u32 = 35;
    const STORAGE_IMAGE_EXTENDED_FORMATS: u32 = 49;
    const IMAGE_QUERY: u32 = 50;
    const DERIVATIVE_CONTROL: u32 = 51;
    const INTERPOLATION_FUNCTION: u32 = 52;
    // These run in the order of the bits of `VkSubgroupFeatureFlags`.
    const FIRST_SUBGROUP: u32 = 61;
    const LAST_SUBGROUP: u32 = 68;
    const DEMOTE_TO_HELPER: u32 = 5379;

    let (features, properties) = (&gpu.features, &gpu.properties);
    match capability {
        MATRIX | SHADER | STORAGE_IMAGE_EXTENDED_FORMATS | IMAGE_QUERY | DERIVATIVE_CONTROL | DEMOTE_TO_HELPER => true,
        GEOMETRY => features.geometry_shader == vk::TRUE,
        FLOAT_64 => features.shader_float64 == vk::TRUE,
        INT_64 => features.shader_int64 == vk::TRUE,
        IMAGE_GATHER_EXTENDED => features.shader_image_gather_extended == vk::TRUE,
        CLIP_DISTANCE => features.shader_clip_distance == vk::TRUE,
        CULL_DISTANCE => features.shader_cull_distance == vk::TRUE,
        SAMPLE_RATE_SHADING | INTERPOLATION_FUNCTION => features.sample_rate_shading == vk::TRUE,
        FIRST_SUBGROUP..=LAST_SUBGROUP => {
            let operation = vk::SubgroupFeatureFlags::from_raw(1 << (capability - FIRST_SUBGROUP));
            properties.subgroup_operations.contains(operation)
                && properties.subgroup_stages.contains(state::shader_stages(stage))
        }
        _ => false,
    }
}
