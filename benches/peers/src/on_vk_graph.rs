//! vk-graph. Its own raster passes are not used, since its pool keeps only 16 alike.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;
use framewright_benches::cpu::vulkan::{Commands, Descriptors, FORMAT, Picture, USAGE};
use framewright_benches::cpu::{Chain, Contender, Programs, SEED, SIDE, Slot, Work};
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
    /// Leaked, which spares each pass's `'static` closure a reference count.
    code: &'static Commands,
    pictures: [Picture; 4],
    images: Vec<Arc<Image>>,
    pool: HashPool,
    device: Device,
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
    pub fn new(programs: &Programs) -> Result<Self> {
        let (device, info) = (start_device()?, ImageInfo::image_2d(SIDE, SIDE, FORMAT, USAGE));
        let (mut pictures, mut images) = ([Picture::default(); 4], Vec::new());
        for picture in &mut pictures {
            let image = Image::create(&device, info)?;
            *picture = Picture { image: image.handle, view: image.view(info.into())? };
            images.push(Arc::new(image));
        }
        // SAFETY: the device has the features, and the code is used only while the images live.
        let code = Box::leak(Box::new(unsafe { Commands::new(&device, programs, Descriptors::ReadyMade(pictures)) }?));
        let mut this = Self { fence: None, code, pictures, images, pool: HashPool::new(&device), device };
        let mut graph = Graph::default();
        let source = graph.bind_resource(&this.images[Slot::Source as usize]);
        graph.clear_color_image(source, [f32::from(SEED) / 255.0, 0.0, 0.0, 1.0]);
        this.submit(graph)?;
        this.finish()?;
        Ok(this)
    }

    fn submit(&mut self, graph: Graph) -> Result<()> {
        self.fence = Some(graph.finalize().queue_submit(&mut self.pool, 0, 0)?);
        Ok(())
    }
}

impl Contender for OnVkGraph {
    fn frame(&mut self, chain: Chain) -> Result<()> {
        let (read, write) = match chain.work {
            Work::Compute => (AccessType::ComputeShaderReadOther, AccessType::ComputeShaderWrite),
            Work::Copy => (AccessType::TransferRead, AccessType::TransferWrite),
            Work::Raster => {
                (AccessType::FragmentShaderReadSampledImageOrUniformTexelBuffer, AccessType::ColorAttachmentWrite)
            }
        };
        let (mut graph, code) = (Graph::default(), self.code);
        let nodes = Slot::ALL.map(|slot| graph.bind_resource(&self.images[slot as usize]));
        for link in chain.links() {
            let pictures = [link.from, link.to].map(|slot| self.pictures[slot as usize]);
            let pass = graph.begin_cmd().resource_access(nodes[link.from as usize], read);
            pass.resource_access(nodes[link.to as usize], write).record_cmd(move |commands| {
                // SAFETY: the graph has put both images in the layouts of these accesses.
                unsafe { code.record(commands.handle, chain.work, link, pictures) }
            });
        }
        self.submit(graph)
    }

    fn finish(&mut self) -> Result<()> {
        if let Some(fence) = &mut self.fence {
            fence.wait()?;
        }
        Ok(())
    }

    fn result(&mut self) -> Result<Option<u8>> {
        let info = BufferInfo::host_mem((4 * SIDE * SIDE).into(), vk::BufferUsageFlags::TRANSFER_DST);
        let (buffer, mut graph) = (Arc::new(Buffer::create(&self.device, info)?), Graph::default());
        let (from, to) = (graph.bind_resource(&self.images[Slot::Result as usize]), graph.bind_resource(&buffer));
        graph.copy_image_to_buffer(from, to);
        self.submit(graph)?;
        self.finish()?;
        Ok(Some(Buffer::mapped_slice(&buffer)[0]))
    }
}
