//! A script's textures, buffers, pipelines, views and bind groups.

use std::collections::HashMap;

use framewright::{Format, TextureDesc, Usage};
use framewright_benches::cpu::workload::{Access, BufferId, Meshes, Part, Run, ShaderId, Use, Workload};
use wgpu::{BindGroup, BindingResource, BufferUsages, Device, TextureFormat, TextureUsages, TextureView};

use super::wgsl;

#[derive(Clone)]
pub enum Pipeline {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

pub struct Objects {
    pub device: Device,
    pub textures: Vec<wgpu::Texture>,
    pub buffers: Vec<wgpu::Buffer>,
    pub pipelines: Vec<Pipeline>,
    views: HashMap<Part, TextureView>,
    groups: HashMap<(ShaderId, Vec<Use>, Option<BufferId>), BindGroup>,
}

impl Objects {
    pub fn new(device: Device, Workload { outline, script, .. }: &Workload) -> Self {
        let usage = BufferUsages::COPY_DST | BufferUsages::VERTEX | BufferUsages::INDEX | BufferUsages::UNIFORM;
        Self {
            textures: script.images.iter().map(|(image, usage)| texture(&device, image.desc, *usage)).collect(),
            buffers: outline.buffers.iter().map(|it| buffer(&device, it.bytes().len() as u64, usage)).collect(),
            pipelines: outline.shaders.iter().map(|run| pipeline(&device, run)).collect(),
            views: HashMap::new(),
            groups: HashMap::new(),
            device,
        }
    }

    pub fn view(&mut self, part: Part) -> TextureView {
        let info = wgpu::TextureViewDescriptor {
            dimension: (!part.is_array()).then_some(wgpu::TextureViewDimension::D2),
            base_mip_level: part.range.mip.into(),
            mip_level_count: Some(part.range.mips.into()),
            base_array_layer: part.range.layer.into(),
            array_layer_count: Some(part.range.layers.into()),
            ..Default::default()
        };
        self.views.entry(part).or_insert_with(|| self.textures[part.image.0].create_view(&info)).clone()
    }

    /// `None` if the run's shader is given nothing.
    pub fn group(&mut self, run: &Run) -> Option<BindGroup> {
        let views = Vec::from_iter(run.images.iter().map(|used| self.view(used.part)));
        let constants = run.constants.map(|id| self.buffers[id.0].as_entire_binding());
        let resources = (0..).zip(views.iter().map(BindingResource::TextureView).chain(constants));
        let entries = &Vec::from_iter(resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
        let make = || {
            let layout = &match &self.pipelines[run.shader.0] {
                Pipeline::Compute(pipeline) => pipeline.get_bind_group_layout(0),
                Pipeline::Render(pipeline) => pipeline.get_bind_group_layout(0),
            };
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
        };
        let key = (run.shader, run.images.clone(), run.constants);
        (!entries.is_empty()).then(|| self.groups.entry(key).or_insert_with(make).clone())
    }
}

pub fn buffer(device: &Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

fn format(format: Format) -> TextureFormat {
    match format {
        Format::R8Unorm => TextureFormat::R8Unorm,
        Format::Rgba8Unorm => TextureFormat::Rgba8Unorm,
        Format::Rgba8Srgb => TextureFormat::Rgba8UnormSrgb,
        Format::Rg16Float => TextureFormat::Rg16Float,
        Format::Rgba16Float => TextureFormat::Rgba16Float,
        Format::R32Float => TextureFormat::R32Float,
        Format::Depth16Unorm => TextureFormat::Depth16Unorm,
        Format::Depth32Float => TextureFormat::Depth32Float,
        _ => unreachable!("no workload has {format:?}"),
    }
}

fn texture(device: &Device, desc: TextureDesc, usage: Usage) -> wgpu::Texture {
    let usages = [
        (Usage::SAMPLED | Usage::STORAGE, TextureUsages::TEXTURE_BINDING),
        (Usage::STORAGE, TextureUsages::STORAGE_BINDING),
        (Usage::ATTACHMENT, TextureUsages::RENDER_ATTACHMENT),
        (Usage::COPY_SOURCE, TextureUsages::COPY_SRC),
        (Usage::COPY_DESTINATION, TextureUsages::COPY_DST),
    ];
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: desc.width, height: desc.height, depth_or_array_layers: desc.layers },
        mip_level_count: desc.mips.into(),
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: format(desc.format),
        usage: usages.into_iter().filter(|it| usage.intersects(it.0)).map(|it| it.1).collect(),
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn pipeline(device: &Device, run: &Run) -> Pipeline {
    let source = wgpu::ShaderSource::Wgsl(wgsl::text(run).into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    if run.is_compute() {
        return Pipeline::Compute(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        }));
    }
    let layouts = [
        (Meshes::VERTEX_STRIDE, wgpu::VertexStepMode::Vertex, &const { wgpu::vertex_attr_array![0 => Float32x2] }),
        (Meshes::INSTANCE_STRIDE, wgpu::VertexStepMode::Instance, &const { wgpu::vertex_attr_array![1 => Uint32] }),
    ]
    .map(|(stride, step_mode, attributes)| {
        Some(wgpu::VertexBufferLayout { array_stride: stride.into(), step_mode, attributes })
    });
    let (entry_point, buffers) =
        if run.meshes().is_some() { (Some("meshes"), &layouts[..]) } else { (Some("screen"), &[][..]) };
    let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
    let blend = run.blends().then_some(wgpu::BlendState { color: add, alpha: add });
    let target = |color: &Use| Some(wgpu::ColorTargetState { blend, ..format(color.part.whole.format).into() });
    let targets = &Vec::from_iter(run.colors().iter().map(target));
    let depth_stencil = run.depth().map(|depth| wgpu::DepthStencilState {
        format: format(depth.part.whole.format),
        depth_write_enabled: Some(depth.access.writes()),
        depth_compare: Some(match depth.access {
            Access::Depth => wgpu::CompareFunction::Always,
            _ => wgpu::CompareFunction::GreaterEqual,
        }),
        stencil: Default::default(),
        bias: Default::default(),
    });
    Pipeline::Render(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point, compilation_options: Default::default(), buffers },
        primitive: Default::default(),
        depth_stencil,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        multiview_mask: None,
        cache: None,
    }))
}
