//! Builds a stand-in shader's pipeline.

use anyhow::Result;
use framewright::{Program, Stages};
use framewright_vulkan::ash::{Device, vk};
use framewright_vulkan::format_to_vk;

use super::objects::Objects;
use crate::cpu::workload::{Access, Meshes, Run};

/// How shaders get their resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Descriptors {
    /// Pushed in each pass.
    Pushed,
    /// From sets that are written once.
    ReadyMade,
}

pub struct Pipeline {
    pub point: vk::PipelineBindPoint,
    pub set_layout: vk::DescriptorSetLayout,
    pub layout: vk::PipelineLayout,
    pub handle: vk::Pipeline,
}

#[inline]
pub fn descriptor_type(access: Access) -> vk::DescriptorType {
    match access {
        Access::Sample => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        _ => vk::DescriptorType::STORAGE_IMAGE,
    }
}

impl Pipeline {
    /// # Safety
    /// `program` is the run's. If descriptors are pushed, the device has that extension.
    pub unsafe fn new(objects: &mut Objects, run: &Run, program: &Program, descriptors: Descriptors) -> Result<Self> {
        let (point, stage) = match run.is_compute() {
            true => (vk::PipelineBindPoint::COMPUTE, vk::ShaderStageFlags::COMPUTE),
            false => (vk::PipelineBindPoint::GRAPHICS, vk::ShaderStageFlags::FRAGMENT),
        };
        let uniform = vk::DescriptorType::UNIFORM_BUFFER;
        let named = run.images.iter().map(|used| descriptor_type(used.access)).chain(run.constants.map(|_| uniform));
        let entry = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stage);
        let entries = run.amount.map(|_| (0, uniform)).into_iter().chain((1..).zip(named));
        let entries: Vec<_> = entries.map(|(binding, kind)| entry.binding(binding).descriptor_type(kind)).collect();
        let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
        if descriptors == Descriptors::Pushed {
            info = info.flags(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR);
        }

        let device = &objects.gpu.device.clone();
        // SAFETY: the compiler's SPIR-V is valid, and numbers its bindings as the layout does.
        unsafe {
            let set_layout = device.create_descriptor_set_layout(&info, None)?;
            let set_layouts = [objects.keep(set_layout, Device::destroy_descriptor_set_layout)];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = objects.keep(device.create_pipeline_layout(&info, None)?, Device::destroy_pipeline_layout);
            let mut stages = Vec::new();
            for code in program.stages() {
                let module =
                    device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code.spirv), None)?;
                let info = vk::PipelineShaderStageCreateInfo::default()
                    .stage(if code.stage == Stages::VERTEX { vk::ShaderStageFlags::VERTEX } else { stage })
                    .module(objects.keep(module, Device::destroy_shader_module));
                stages.push(info.name(c"main"));
            }
            let compute = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout);
            let built = match run.is_compute() {
                true => device.create_compute_pipelines(vk::PipelineCache::null(), &[compute], None),
                false => with_raster_state(run, |info| {
                    device.create_graphics_pipelines(
                        vk::PipelineCache::null(),
                        &[info.stages(&stages).layout(layout)],
                        None,
                    )
                }),
            };
            let handle = objects.keep(built.map_err(|(_, error)| error)?[0], Device::destroy_pipeline);
            Ok(Self { point, set_layout, layout, handle })
        }
    }
}

fn with_raster_state<T>(run: &Run, build: impl FnOnce(vk::GraphicsPipelineCreateInfo<'_>) -> T) -> T {
    let slots = [
        (0, Meshes::VERTEX_STRIDE, vk::VertexInputRate::VERTEX),
        (1, Meshes::INSTANCE_STRIDE, vk::VertexInputRate::INSTANCE),
    ]
    .map(|(binding, stride, input_rate)| vk::VertexInputBindingDescription { binding, stride, input_rate });
    let attributes = [(0, vk::Format::R32G32_SFLOAT), (1, vk::Format::R32_UINT)]
        .map(|(slot, format)| vk::VertexInputAttributeDescription { location: slot, binding: slot, format, offset: 0 });
    let mut vertices = vk::PipelineVertexInputStateCreateInfo::default();
    if run.meshes().is_some() {
        vertices = vertices.vertex_binding_descriptions(&slots).vertex_attribute_descriptions(&attributes);
    }
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let writes_depth = run.depth().is_some_and(|depth| depth.access.writes());
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(run.depth().is_some())
        .depth_write_enable(writes_depth)
        .depth_compare_op(if writes_depth { vk::CompareOp::ALWAYS } else { vk::CompareOp::GREATER_OR_EQUAL });
    let add = vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(run.blends())
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::ONE)
        .color_write_mask(vk::ColorComponentFlags::RGBA);
    let blends = vec![add; run.colors().len()];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let formats: Vec<_> = run.colors().iter().map(|color| format_to_vk(color.part.whole.format)).collect();
    let mut target = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&formats)
        .depth_attachment_format(run.depth().map_or_else(Default::default, |it| format_to_vk(it.part.whole.format)));
    build(
        vk::GraphicsPipelineCreateInfo::default()
            .vertex_input_state(&vertices)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .push_next(&mut target),
    )
}
