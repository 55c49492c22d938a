//! Checks what a shader needs against the device. Drivers need not refuse any of this.

use ash::vk;
use framewright::program::{Program, SpirvNeeds, Stages};
use framewright::{Error, ErrorKind, Result};

use crate::error::ensure;
use crate::gpu::Gpu;
use crate::state;

pub(crate) fn check(gpu: &Gpu, program: &Program, stage: Stages) -> Result<()> {
    let (name, limits) = (program.name(), gpu.limits());
    let needs = program.check()?.iter().find(|needs| needs.stage == stage);
    let needs = needs.ok_or_else(|| Error::new(ErrorKind::Shader, format!("\"{name}\" has no SPIR-V for Vulkan")))?;
    // Core has checked those that stand for an ability.
    for &capability in &needs.capabilities {
        ensure!(
            has_capability(gpu, stage, capability) || SpirvNeeds::ability_for(capability).is_some(),
            Unsupported,
            "\"{name}\" needs SPIR-V capability {capability}, whose feature is not enabled on this device"
        );
    }
    let (inputs, outputs) = match stage {
        Stages::VERTEX => (limits.max_vertex_input_attributes, limits.max_vertex_output_components / 4),
        _ => (limits.max_fragment_input_components / 4, limits.max_fragment_output_attachments),
    };
    for (what, count, most) in [("in", needs.input_locations, inputs), ("out", needs.output_locations, outputs)] {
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
    const SAMPLED_IMAGE_INDEXING: u32 = 29;
    const STORAGE_IMAGE_INDEXING: u32 = 31;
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
        SAMPLED_IMAGE_INDEXING => features.shader_sampled_image_array_dynamic_indexing == vk::TRUE,
        STORAGE_IMAGE_INDEXING => features.shader_storage_image_array_dynamic_indexing == vk::TRUE,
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
