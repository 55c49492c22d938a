//! vk-graph. Its own raster passes are not used, since its pool keeps only 16 alike.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use ash::vk;
use framewright::Load;
use framewright_benches::cpu::Contender;
use framewright_benches::cpu::vulkan::{BUFFER_USAGE, Bound, Commands, Descriptors, Gpu, Resources, image_info};
use framewright_benches::cpu::workload::{Access, BufferAccess, Claim, Step, Turn, Workload};
use vk_graph::Graph;
use vk_graph::driver::buffer::{Buffer, BufferInfo};
use vk_graph::driver::device::Device;
use vk_graph::driver::fence::Fence;
use vk_graph::driver::image::{Image, ImageInfo};
use vk_graph::driver::instance::{Instance, InstanceInfo};
use vk_graph::driver::sync::AccessType;
use vk_graph::pool::hash::HashPool;

pub struct OnVkGraph {
    fence: Option<Fence>,
    /// Shared, since a pass's closure must be `'static`.
    code: Arc<(Commands, Mutex<Bound>)>,
    turns: Vec<Vec<Node>>,
    images: Vec<Arc<Image>>,
    buffers: Vec<Arc<Buffer>>,
    pool: HashPool,
}

/// What a step declares, by index.
struct Node {
    images: Vec<(usize, AccessType)>,
    buffers: Vec<(usize, AccessType)>,
}

fn start_device() -> Result<Device> {
    let instance = Instance::create(InstanceInfo::default())?;
    let physical = Instance::physical_devices(&instance)?.into_iter().next().context("there is no device")?;
    let mut rendering = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
    let mut maintenance = vk::PhysicalDeviceMaintenance4Features::default().maintenance4(true);
    // SAFETY: the device is made as vk-graph asks, with two more features that all of Vulkan 1.3 has.
    unsafe {
        let raw = physical.create_ash_device(|info| {
            instance.create_device(
                physical.handle,
                &{ info }.push_next(&mut rendering).push_next(&mut maintenance),
                None,
            )
        })?;
        Ok(Device::try_from_ash(raw, physical)?)
    }
}

impl OnVkGraph {
    pub fn new(workload: &Workload) -> Result<Self> {
        let device = start_device()?;
        let images = workload.script.images.iter().map(|&(image, usage)| {
            let vk::ImageCreateInfo { extent, array_layers, mip_levels, format, usage, .. } =
                image_info(image.desc, usage);
            let info = ImageInfo::image_2d_array(extent.width, extent.height, array_layers, format, usage);
            Ok(Arc::new(Image::create(&device, info.into_builder().mip_level_count(mip_levels))?))
        });
        let buffers = workload.outline.buffers.iter().map(|buffer| {
            Ok(Arc::new(Buffer::create(&device, BufferInfo::device_mem(buffer.bytes().len() as u64, BUFFER_USAGE))?))
        });
        let (images, buffers) = (images.collect::<Result<Vec<_>>>()?, buffers.collect::<Result<Vec<_>>>()?);
        let raw = Resources {
            images: images.iter().map(|image| image.handle).collect(),
            buffers: buffers.iter().map(|buffer| buffer.handle).collect(),
        };
        // SAFETY: the device has the features, and the resources, which keep it, are dropped after the code.
        let code = unsafe {
            let gpu = Gpu::new(&device.physical.instance, device.physical.handle, &device);
            Commands::new(&gpu, workload, &raw, Descriptors::ReadyMade)?
        };
        let (code, turns) = (Arc::new((code, Mutex::default())), workload.script.prepare(|step| Ok(node(step)))?);
        Ok(Self { fence: None, code, turns, images, buffers, pool: HashPool::new(&device) })
    }
}

fn node(step: &Step) -> Node {
    use AccessType as Does;
    let by_stage = |compute, fragment| if step.is_compute() { compute } else { fragment };
    let image_access = |claim: &Claim| match claim.accesses[..] {
        [Access::Sample] => by_stage(
            Does::ComputeShaderReadSampledImageOrUniformTexelBuffer,
            Does::FragmentShaderReadSampledImageOrUniformTexelBuffer,
        ),
        [Access::StorageRead] => Does::ComputeShaderReadOther,
        [Access::StorageWrite] => Does::ComputeShaderWrite,
        [.., Access::Color(Load::Keep)] => Does::ColorAttachmentReadWrite,
        [Access::Color(_)] => Does::ColorAttachmentWrite,
        [Access::Depth] => Does::DepthStencilAttachmentReadWrite,
        [Access::CopyRead] => Does::TransferRead,
        [Access::CopyWrite] => Does::TransferWrite,
        _ => Does::General,
    };
    let buffer_access = |access| match access {
        BufferAccess::Upload => Does::TransferWrite,
        BufferAccess::Vertices => Does::VertexBuffer,
        BufferAccess::Indices => Does::IndexBuffer,
        BufferAccess::Uniform => by_stage(Does::ComputeShaderReadUniformBuffer, Does::FragmentShaderReadUniformBuffer),
    };
    Node {
        images: step.images.iter().map(|claim| (claim.part.image.0, image_access(claim))).collect(),
        buffers: step.buffers.iter().map(|&(id, access)| (id.0, buffer_access(access))).collect(),
    }
}

impl Contender for OnVkGraph {
    fn submit(&mut self, turn: Turn) -> Result<()> {
        let mut graph = Graph::default();
        let images = Vec::from_iter(self.images.iter().map(|image| graph.bind_resource(image)));
        let buffers = Vec::from_iter(self.buffers.iter().map(|buffer| graph.bind_resource(buffer)));
        *self.code.1.lock().unwrap_or_else(PoisonError::into_inner) = Bound::default();
        for (step, node) in self.turns[turn as usize].iter().enumerate() {
            let (mut pass, code) = (graph.begin_cmd(), self.code.clone());
            node.images.iter().for_each(|&(index, access)| pass.set_resource_access(images[index], access));
            node.buffers.iter().for_each(|&(index, access)| pass.set_resource_access(buffers[index], access));
            pass.record_cmd(move |commands| {
                let mut bound = code.1.lock().unwrap_or_else(PoisonError::into_inner);
                // SAFETY: the graph has met the step's claims, and records a turn into one command buffer.
                unsafe { code.0.record(commands.handle, &mut bound, turn, step) }
            });
        }
        self.fence = Some(graph.finalize().queue_submit(&mut self.pool, 0, 0)?);
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        if let Some(fence) = &mut self.fence {
            fence.wait()?;
        }
        Ok(())
    }

    fn result(&mut self) -> Result<Option<u8>> {
        Ok(Some(self.code.0.result()))
    }
}
