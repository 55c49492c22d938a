//! The engine's pipelines and draw code. Nothing here knows of the frame graph.

use std::mem::offset_of;
use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;
use framewright_shader::{Compiler, Source};
use glam::{Vec2, Vec3};
use hecs::World;

use crate::device::{Gpu, VertexBuffer};
use crate::world::Body;

pub const SCENE_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
pub const DEPTH_FORMAT: vk::Format = vk::Format::D16_UNORM;
const MAX_SPRITES: usize = 256;

#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct Sprite {
    bounds: [f32; 4],
    paint: [f32; 4],
    depth: f32,
}

/// The state that both passes change: they fill one vertex buffer, and the second shows what the first drew.
pub struct Painter {
    layout: vk::PipelineLayout,
    spheres: vk::Pipeline,
    panels: vk::Pipeline,
    /// One for each frame in flight.
    buffers: Vec<VertexBuffer>,
    slot: usize,
    sprites_written: usize,
    aspect: f32,
    colors_drawn: Vec<Vec3>,
    gpu: Arc<Gpu>,
}

impl Painter {
    pub fn new(gpu: &Arc<Gpu>, screen_format: vk::Format, frames_in_flight: usize) -> Result<Self> {
        // SAFETY: an empty layout is valid.
        let layout = unsafe { gpu.device.create_pipeline_layout(&Default::default(), None) }?;
        let sphere = Source::new("sphere.frag", include_str!("sphere.frag"));
        let panel = Source::new("panel.frag", include_str!("panel.frag"));
        let buffer = |_| VertexBuffer::new(gpu, size_of::<[Sprite; MAX_SPRITES]>() as u64);
        Ok(Self {
            layout,
            spheres: create_pipeline(&gpu.device, layout, &sphere, SCENE_FORMAT, DEPTH_FORMAT)?,
            panels: create_pipeline(&gpu.device, layout, &panel, screen_format, vk::Format::UNDEFINED)?,
            buffers: (0..frames_in_flight).map(buffer).collect::<Result<_>>()?,
            slot: 0,
            sprites_written: 0,
            aspect: 1.0,
            colors_drawn: Vec::new(),
            gpu: gpu.clone(),
        })
    }

    /// Starts on the vertex buffer of `slot`, which the GPU must be done with.
    pub fn start_frame(&mut self, slot: usize, [width, height]: [u32; 2]) {
        (self.slot, self.sprites_written, self.aspect) = (slot, 0, width as f32 / height as f32);
        self.colors_drawn.clear();
    }

    pub fn draw_scene(&mut self, commands: vk::CommandBuffer, world: &World) {
        let first = self.sprites_written;
        for body in world.query::<&Body>().iter() {
            let scale = Vec2::new(1.0 / self.aspect, 1.0) * 4.0 / (4.0 + body.position.z);
            let (centre, half_size) = (body.position.truncate() * scale, body.radius * scale);
            self.push(centre, half_size, body.color.extend(body.glow).into(), 0.5 + body.position.z / 4.0);
            self.colors_drawn.push(body.color);
        }
        self.flush(commands, self.spheres, first);
    }

    /// Draws a swatch at the top left for each body that the scene drew.
    pub fn draw_legend(&mut self, commands: vk::CommandBuffer) {
        let first = self.sprites_written;
        let half_size = Vec2::new(0.04 / self.aspect, 0.04);
        for index in 0..self.colors_drawn.len() {
            let centre = half_size * Vec2::new(2.0 + 2.5 * index as f32, 2.0) - 1.0;
            self.push(centre, half_size, self.colors_drawn[index].extend(1.0).into(), 0.0);
        }
        self.flush(commands, self.panels, first);
    }

    fn push(&mut self, centre: Vec2, half_size: Vec2, paint: [f32; 4], depth: f32) {
        let sprite = Sprite { bounds: [centre.x, centre.y, half_size.x, half_size.y], paint, depth };
        let mapped = self.buffers[self.slot].memory.mapped_slice_mut().expect("the buffer is mapped");
        mapped[self.sprites_written * size_of::<Sprite>()..][..size_of::<Sprite>()]
            .copy_from_slice(bytemuck::bytes_of(&sprite));
        self.sprites_written += 1;
    }

    fn flush(&self, commands: vk::CommandBuffer, pipeline: vk::Pipeline, first: usize) {
        let device = &self.gpu.device;
        // SAFETY: the caller has opened a render pass of the pipeline's formats, and set the viewport.
        unsafe {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_bind_vertex_buffers(commands, 0, &[self.buffers[self.slot].raw], &[0]);
            device.cmd_draw(commands, 4, (self.sprites_written - first) as u32, 0, first as u32);
        }
    }
}

impl Drop for Painter {
    fn drop(&mut self) {
        // SAFETY: the engine waits for its frames before it drops anything.
        unsafe {
            self.gpu.device.destroy_pipeline(self.spheres, None);
            self.gpu.device.destroy_pipeline(self.panels, None);
            self.gpu.device.destroy_pipeline_layout(self.layout, None);
        }
    }
}

fn create_pipeline(
    device: &ash::Device,
    layout: vk::PipelineLayout,
    fragment: &Source,
    color_format: vk::Format,
    depth_format: vk::Format,
) -> Result<vk::Pipeline> {
    // Any compiler would do: the engine takes only the SPIR-V.
    let program = Compiler::new().raster(&Source::new("sprite.vert", include_str!("sprite.vert")), fragment)?;
    let mut stages = Vec::new();
    for (code, stage) in program.stages().iter().zip([vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT]) {
        // SAFETY: the code is valid SPIR-V.
        let module =
            unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code.spirv), None) }?;
        stages.push(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"));
    }

    let slots = [vk::VertexInputBindingDescription {
        binding: 0,
        stride: size_of::<Sprite>() as u32,
        input_rate: vk::VertexInputRate::INSTANCE,
    }];
    let attributes = [
        (0, vk::Format::R32G32B32A32_SFLOAT, offset_of!(Sprite, bounds)),
        (1, vk::Format::R32G32B32A32_SFLOAT, offset_of!(Sprite, paint)),
        (2, vk::Format::R32_SFLOAT, offset_of!(Sprite, depth)),
    ]
    .map(|(location, format, offset)| vk::VertexInputAttributeDescription {
        location,
        binding: 0,
        format,
        offset: offset as u32,
    });
    let vertices = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&slots)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let has_depth = depth_format != vk::Format::UNDEFINED;
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(has_depth)
        .depth_write_enable(has_depth)
        .depth_compare_op(vk::CompareOp::LESS);
    let outputs = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&outputs);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let colors = [color_format];
    let mut target = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&colors)
        .depth_attachment_format(depth_format);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&vertices)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .push_next(&mut target);
    // SAFETY: the state matches the shaders, and a built pipeline no longer needs its modules.
    unsafe {
        let pipelines = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        stages.iter().for_each(|stage| device.destroy_shader_module(stage.module, None));
        pipelines.map(|pipelines| pipelines[0]).map_err(|(_, code)| code).context("building a pipeline")
    }
}
