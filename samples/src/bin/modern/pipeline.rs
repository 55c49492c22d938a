//! The engine's own pipelines, for its native passes.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use bytemuck::NoUninit;
use framewright_samples::scene::Vertex;
use framewright_vulkan::{Context, format_to_vk};
use glslang::ShaderStage;

use crate::bindings::{Binding, Layout};
use crate::glsl::File;
use crate::surfaces::Surfaces;

pub struct NativePipeline {
    raw: vk::Pipeline,
    point: vk::PipelineBindPoint,
    layout: Arc<Layout>,
}

impl NativePipeline {
    pub fn compute(layout: &Arc<Layout>, file: File) -> Result<Self> {
        let device = &layout.gpu.device;
        let module = Module::new(device, file, &[])?;
        let info = vk::ComputePipelineCreateInfo::default().stage(module.stage()).layout(layout.raw);
        // SAFETY: the shader is written for this layout.
        let made = unsafe { device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        let raw = made.map_err(|(_, code)| code)?[0];
        Ok(Self { raw, point: vk::PipelineBindPoint::COMPUTE, layout: layout.clone() })
    }

    /// One that draws into [`Surfaces`]. A vertex shader gets a [`Vertex`], and its back faces are culled.
    pub fn raster(layout: &Arc<Layout>, files: &[File], flags: &[&str]) -> Result<Self> {
        let device = &layout.gpu.device;
        let modules = files.iter().map(|&file| Module::new(device, file, flags)).collect::<Result<Vec<_>>>()?;
        let stages: Vec<_> = modules.iter().map(Module::stage).collect();
        let has_vertices = stages.iter().any(|stage| stage.stage == vk::ShaderStageFlags::VERTEX);

        let attribute = |location, format, offset: usize| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset: offset as u32,
        };
        let attributes = [
            attribute(0, vk::Format::R32G32B32_SFLOAT, std::mem::offset_of!(Vertex, position)),
            attribute(1, vk::Format::R32G32B32_SFLOAT, std::mem::offset_of!(Vertex, normal)),
            attribute(2, vk::Format::R32G32_SFLOAT, std::mem::offset_of!(Vertex, uv)),
        ];
        let buffers = [vk::VertexInputBindingDescription::default().stride(size_of::<Vertex>() as u32)];
        let vertices = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let cull = if has_vertices { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
        let raster = vk::PipelineRasterizationStateCreateInfo::default().cull_mode(cull).line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::GREATER);
        let opaque = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        let outputs = Surfaces::COLORS.map(|_| opaque);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&outputs);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let colors = Surfaces::COLORS.map(format_to_vk);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&colors)
            .depth_attachment_format(format_to_vk(Surfaces::DEPTH));
        let mut info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout.raw)
            .push_next(&mut formats);
        if has_vertices {
            info = info.vertex_input_state(&vertices).input_assembly_state(&assembly);
        }
        // SAFETY: the shaders are written for this layout and these attachments.
        let made = unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        let raw = made.map_err(|(_, code)| code)?[0];
        Ok(Self { raw, point: vk::PipelineBindPoint::GRAPHICS, layout: layout.clone() })
    }

    /// Binds the pipeline, its descriptors and its push constants.
    ///
    /// # Safety
    /// The pass has declared the resources behind `bindings`.
    pub unsafe fn bind<T: NoUninit>(&self, pass: &Context, bindings: &[Binding], push: &[T]) {
        // SAFETY: a pass's command buffer is recording, and the renderer keeps what the pass has declared.
        unsafe {
            pass.device().cmd_bind_pipeline(pass.command_buffer(), self.point, self.raw);
            self.layout.bind(pass.command_buffer(), self.point, bindings, push);
        }
    }
}

impl Drop for NativePipeline {
    fn drop(&mut self) {
        // SAFETY: the renderer is dropped first, and waits for its frames.
        unsafe { self.layout.gpu.device.destroy_pipeline(self.raw, None) };
    }
}

struct Module<'a> {
    raw: vk::ShaderModule,
    stage: vk::ShaderStageFlags,
    device: &'a ash::Device,
}

impl<'a> Module<'a> {
    fn new(device: &'a ash::Device, file: File, flags: &[&str]) -> Result<Self> {
        let stage = match file.stage() {
            ShaderStage::Vertex => vk::ShaderStageFlags::VERTEX,
            ShaderStage::Fragment => vk::ShaderStageFlags::FRAGMENT,
            ShaderStage::Task => vk::ShaderStageFlags::TASK_EXT,
            ShaderStage::Mesh => vk::ShaderStageFlags::MESH_EXT,
            _ => vk::ShaderStageFlags::COMPUTE,
        };
        let words = file.compile(flags)?;
        // SAFETY: glslang makes valid SPIR-V, and a shader is built only if the device has its features.
        let raw = unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None) }?;
        Ok(Self { raw, stage, device })
    }

    fn stage(&self) -> vk::PipelineShaderStageCreateInfo<'static> {
        vk::PipelineShaderStageCreateInfo::default().stage(self.stage).module(self.raw).name(c"main")
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: a pipeline does not need its modules once it is made.
        unsafe { self.device.destroy_shader_module(self.raw, None) };
    }
}
