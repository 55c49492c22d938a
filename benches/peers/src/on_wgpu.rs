//! wgpu on Vulkan, with no debugging flags. All dispatches share one compute pass.

use anyhow::Result;
use framewright_benches::cpu::{Chain, Contender, SEED, SIDE, Slot, Work};
use wgpu::{BindGroup, BindingResource, ComputePipeline, RenderPipeline, Texture, TextureUsages, TextureView};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const EXTENT: wgpu::Extent3d = wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };

pub struct OnWgpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    textures: [Texture; 4],
    views: [TextureView; 4],
    /// With a group for each slot that is read and each that is written.
    compute: [(ComputePipeline, [[BindGroup; 4]; 4]); 2],
    /// With a group for each slot that is read.
    raster: [(RenderPipeline, [BindGroup; 4]); 2],
}

impl OnWgpu {
    pub fn new() -> Result<Self> {
        let mut settings = wgpu::InstanceDescriptor::new_without_display_handle();
        settings.flags = wgpu::InstanceFlags::empty();
        let adapter = pollster::block_on(wgpu::Instance::new(settings).request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let textures = Slot::ALL.map(|_| device.create_texture(&texture_descriptor()));
        let views = textures.each_ref().map(|texture| texture.create_view(&Default::default()));
        let rows = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
        let seed = [SEED, 0, 0, 255].repeat((SIDE * SIDE) as usize);
        queue.write_texture(textures[Slot::Source as usize].as_image_copy(), &seed, rows, EXTENT);

        let module = &device.create_shader_module(wgpu::include_wgsl!("add.wgsl"));
        let group = |layout: wgpu::BindGroupLayout, slots: &[Slot]| {
            let entry = |(binding, &slot): (u32, &Slot)| wgpu::BindGroupEntry {
                binding,
                resource: BindingResource::TextureView(&views[slot as usize]),
            };
            let entries: Vec<_> = (0..).zip(slots).map(entry).collect();
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries })
        };
        let amounts = [[("amount", 1.0)], [("amount", 2.0)]];
        let compute = amounts.each_ref().map(|constants| {
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
                cache: None,
            });
            let groups =
                Slot::ALL.map(|from| Slot::ALL.map(|to| group(pipeline.get_bind_group_layout(0), &[from, to])));
            (pipeline, groups)
        });
        let raster = amounts.each_ref().map(|constants| {
            let options = || wgpu::PipelineCompilationOptions { constants, ..Default::default() };
            let targets = &[Some(FORMAT.into())];
            let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: None,
                vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers: &[] },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: options(),
                    targets,
                }),
                multiview_mask: None,
                cache: None,
            });
            let groups = Slot::ALL.map(|from| group(pipeline.get_bind_group_layout(0), &[from]));
            (pipeline, groups)
        });
        Ok(Self { device, queue, textures, views, compute, raster })
    }
}

fn texture_descriptor() -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: EXTENT,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: TextureUsages::STORAGE_BINDING
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

impl Contender for OnWgpu {
    fn frame(&mut self, chain: Chain) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        match chain.work {
            Work::Compute => {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                for link in chain.links() {
                    let (pipeline, groups) = &self.compute[link.program];
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(0, &groups[link.from as usize][link.to as usize], &[]);
                    pass.dispatch_workgroups(1, 1, 1);
                }
            }
            Work::Copy => chain.links().for_each(|link| {
                let [from, to] = [link.from, link.to].map(|slot| self.textures[slot as usize].as_image_copy());
                encoder.copy_texture_to_texture(from, to, EXTENT);
            }),
            Work::Raster => chain.links().for_each(|link| {
                let (pipeline, groups) = &self.raster[link.program];
                let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
                    view: &self.views[link.to as usize],
                    depth_slice: None,
                    resolve_target: None,
                    ops: Default::default(),
                })];
                let mut pass =
                    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &groups[link.from as usize], &[]);
                pass.draw(0..3, 0..1);
            }),
        }
        self.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    fn result(&mut self) -> Result<Option<u8>> {
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4,
            usage,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() };
        encoder.copy_texture_to_buffer(self.textures[Slot::Result as usize].as_image_copy(), to, Default::default());
        self.queue.submit([encoder.finish()]);
        // If mapping fails, so does getting the range.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.finish()?;
        Ok(Some(buffer.get_mapped_range(..)?[0]))
    }
}
