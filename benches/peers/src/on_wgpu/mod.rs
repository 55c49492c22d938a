//! wgpu on Vulkan, with no debugging flags. Dispatches that follow one another share a compute pass.

mod objects;
mod wgsl;

use anyhow::Result;
use framewright::Load;
use framewright_benches::cpu::Contender;
use framewright_benches::cpu::workload::{Access, Job, Launch, Run, Step, Turn, Use, Workload};
use wgpu::{BindGroup, BufferUsages, CommandEncoder, Extent3d, Features, LoadOp, Operations, Texture, TextureView};

use self::objects::{Objects, Pipeline};

/// The most that a stand-in draws to.
const MAX_COLORS: usize = 3;

pub struct OnWgpu {
    turns: Vec<Vec<Ready>>,
    objects: Objects,
    result: wgpu::Buffer,
    queue: wgpu::Queue,
}

enum Ready {
    Dispatches(Vec<Call>),
    Draws { colors: Vec<(TextureView, Access)>, depth: Option<(TextureView, Access)>, calls: Vec<Call> },
    Upload(wgpu::Buffer, Vec<u8>),
    Copy([Texture; 2], Extent3d),
    ReadBack(Texture),
}

struct Call {
    pipeline: Pipeline,
    group: Option<BindGroup>,
    amount: Option<[u8; 4]>,
    launch: Launch,
}

impl OnWgpu {
    pub fn new(workload: &Workload) -> Result<Self> {
        let mut settings = wgpu::InstanceDescriptor::new_without_display_handle();
        settings.flags = wgpu::InstanceFlags::empty();
        let adapter = pollster::block_on(wgpu::Instance::new(settings).request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: Features::IMMEDIATES | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES,
            required_limits: wgpu::Limits { max_immediate_size: 4, ..Default::default() },
            ..Default::default()
        }))?;
        let result = objects::buffer(&device, 4, BufferUsages::COPY_DST | BufferUsages::MAP_READ);
        let mut objects = Objects::new(device, workload);
        let turns = workload.script.turns.iter().map(|steps| prepare(steps, &mut objects, workload)).collect();
        Ok(Self { turns, objects, result, queue })
    }

    fn draw(
        &self,
        encoder: &mut CommandEncoder,
        colors: &[(TextureView, Access)],
        depth: Option<&(TextureView, Access)>,
        calls: &[Call],
    ) {
        let mut attachments = [const { None }; MAX_COLORS];
        for (attachment, (view, access)) in attachments.iter_mut().zip(colors) {
            let load = if *access == Access::Color(Load::Keep) { LoadOp::Load } else { LoadOp::default() };
            let ops = Operations { load, ..Default::default() };
            *attachment = Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops });
        }
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &attachments[..colors.len()],
            depth_stencil_attachment: depth.map(|(view, access)| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: access.writes().then(Operations::default),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        let mut has_geometry = false;
        for Call { pipeline, group, amount, launch } in calls {
            let Pipeline::Render(pipeline) = pipeline else { unreachable!("a draw has a render pipeline") };
            pass.set_pipeline(pipeline);
            group.as_ref().inspect(|&group| pass.set_bind_group(0, group, &[]));
            amount.inspect(|amount| pass.set_immediates(0, amount));
            let Launch::Meshes(meshes) = launch else {
                pass.draw(0..3, 0..1);
                continue;
            };
            if !std::mem::replace(&mut has_geometry, true) {
                let [vertices, instances, indices] = meshes.buffers.map(|id| self.objects.buffers[id.0].slice(..));
                pass.set_vertex_buffer(0, vertices);
                pass.set_vertex_buffer(1, instances);
                pass.set_index_buffer(indices, wgpu::IndexFormat::Uint32);
            }
            (0..meshes.draws).for_each(|draw| pass.draw_indexed(0..3, 0, draw..draw + 1));
        }
    }
}

fn dispatch(encoder: &mut CommandEncoder, calls: &[Call]) {
    let mut pass = encoder.begin_compute_pass(&Default::default());
    for call in calls {
        let (Pipeline::Compute(pipeline), Launch::Dispatch([across, down, deep])) = (&call.pipeline, call.launch)
        else {
            unreachable!("a dispatch has a compute pipeline")
        };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, call.group.as_ref(), &[]);
        call.amount.inspect(|amount| pass.set_immediates(0, amount));
        pass.dispatch_workgroups(across, down, deep);
    }
}

fn prepare(steps: &[Step], objects: &mut Objects, workload: &Workload) -> Vec<Ready> {
    let mut turn = Vec::new();
    for step in steps {
        if let Some(run) = step.opener() {
            let mut attach = |target: &Use| (objects.view(target.part), target.access);
            let (colors, depth) = (run.colors().iter().map(&mut attach).collect(), run.depth().map(attach));
            turn.push(Ready::Draws { colors, depth, calls: Vec::new() });
        } else if step.is_compute() && !matches!(turn.last(), Some(Ready::Dispatches(_))) {
            turn.push(Ready::Dispatches(Vec::new()));
        }
        for job in &step.jobs {
            let texture = |used: &Use| objects.textures[used.part.image.0].clone();
            match job {
                Job::Run(run) => match turn.last_mut() {
                    Some(Ready::Dispatches(calls) | Ready::Draws { calls, .. }) => calls.push(call(run, objects)),
                    _ => unreachable!("its pass is open"),
                },
                Job::Upload(id) => {
                    turn.push(Ready::Upload(
                        objects.buffers[id.0].clone(),
                        workload.outline.buffers[id.0].bytes().into(),
                    ));
                }
                Job::Copy(ends) => turn.push(Ready::Copy(ends.each_ref().map(texture), texture(&ends[0]).size())),
                Job::ReadBack(source) => turn.push(Ready::ReadBack(texture(source))),
            }
        }
    }
    turn
}

fn call(run: &Run, objects: &mut Objects) -> Call {
    let (pipeline, amount) = (objects.pipelines[run.shader.0].clone(), run.amount.map(|amount| amount.0.to_ne_bytes()));
    Call { pipeline, group: objects.group(run), amount, launch: run.launch }
}

impl Contender for OnWgpu {
    fn submit(&mut self, turn: Turn) -> Result<()> {
        let mut encoder = self.objects.device.create_command_encoder(&Default::default());
        for ready in &self.turns[turn as usize] {
            match ready {
                Ready::Dispatches(calls) => dispatch(&mut encoder, calls),
                Ready::Draws { colors, depth, calls } => self.draw(&mut encoder, colors, depth.as_ref(), calls),
                Ready::Upload(buffer, bytes) => self.queue.write_buffer(buffer, 0, bytes),
                Ready::Copy([from, to], size) => {
                    encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), *size)
                }
                Ready::ReadBack(texture) => {
                    let to = wgpu::TexelCopyBufferInfo { buffer: &self.result, layout: Default::default() };
                    encoder.copy_texture_to_buffer(texture.as_image_copy(), to, Default::default());
                }
            }
        }
        self.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.objects.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    fn result(&mut self) -> Result<Option<u8>> {
        // If mapping fails, so does getting the range.
        self.result.map_async(wgpu::MapMode::Read, .., drop);
        self.finish()?;
        Ok(Some(self.result.get_mapped_range(..)?[0]))
    }
}
