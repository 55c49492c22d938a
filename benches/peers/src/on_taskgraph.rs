//! vulkano-taskgraph, rebuilt in each frame or compiled once.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use framewright_benches::cpu::vulkan::{Commands, Descriptors, Picture};
use framewright_benches::cpu::{Chain, Contender, Link, Programs, SEED, SIDE, Slot, Work};
use vulkano::buffer::{Buffer, BufferCreateInfo, BufferUsage};
use vulkano::device::{Device, DeviceCreateInfo, DeviceFeatures, Queue, QueueCreateInfo};
use vulkano::format::Format;
use vulkano::image::view::ImageView;
use vulkano::image::{Image, ImageCreateInfo, ImageUsage};
use vulkano::instance::Instance;
use vulkano::memory::allocator::{AllocationCreateInfo, DeviceLayout, MemoryTypeFilter};
use vulkano::{VulkanLibrary, VulkanObject};
use vulkano_taskgraph::command_buffer::{ClearColorImageInfo, CopyImageToBufferInfo, RecordingCommandBuffer};
use vulkano_taskgraph::graph::{CompileInfo, ExecutableTaskGraph, ResourceMap, TaskGraph};
use vulkano_taskgraph::resource::{AccessTypes, Flight, HostAccessType, ImageLayoutType, Resources};
use vulkano_taskgraph::{Id, QueueFamilyType, Task, TaskContext, TaskResult};

const OPTIMAL: ImageLayoutType = ImageLayoutType::Optimal;

pub struct OnTaskGraph {
    world: World,
    compiled: Option<(Chain, ExecutableTaskGraph<World>)>,
    rebuilds: bool,
    images: Vec<Id<Image>>,
    _views: Vec<Arc<ImageView>>,
    flight: Id<Flight>,
    resources: Arc<Resources>,
    queue: Arc<Queue>,
}

struct World {
    code: Commands,
    pictures: [Picture; 4],
}

struct Pass(Work, Link);

impl Task for Pass {
    type World = World;

    unsafe fn execute(
        &self,
        commands: &mut RecordingCommandBuffer<'_>,
        _: &mut TaskContext<'_>,
        world: &World,
    ) -> TaskResult {
        let Self(work, link) = *self;
        let pictures = [link.from, link.to].map(|slot| world.pictures[slot as usize]);
        // SAFETY: the graph has put both images in the layouts of the task's accesses.
        unsafe { world.code.record(commands.as_raw().handle(), work, link, pictures) };
        Ok(())
    }
}

fn start_device() -> Result<(Arc<Queue>, ash::Device)> {
    let instance = Instance::new(VulkanLibrary::new()?, Default::default())?;
    let physical = instance.enumerate_physical_devices()?.next().context("there is no device")?;
    let enabled_features =
        DeviceFeatures { dynamic_rendering: true, maintenance4: true, synchronization2: true, ..Default::default() };
    let queue_create_infos = vec![QueueCreateInfo::default()];
    let (device, mut queues) =
        Device::new(physical, DeviceCreateInfo { enabled_features, queue_create_infos, ..Default::default() })?;
    // SAFETY: the device is this instance's.
    let raw = unsafe { ash::Device::load(&instance.fns().v1_0, device.handle()) };
    Ok((queues.next().context("there is no queue")?, raw))
}

impl OnTaskGraph {
    pub fn new(programs: &Programs, rebuilds: bool) -> Result<Self> {
        let (queue, raw) = start_device()?;
        let resources = Resources::new(queue.device(), &Default::default());
        let flight = resources.create_flight(2)?;
        let usage = ImageUsage::STORAGE
            | ImageUsage::SAMPLED
            | ImageUsage::COLOR_ATTACHMENT
            | ImageUsage::TRANSFER_SRC
            | ImageUsage::TRANSFER_DST;
        let info =
            ImageCreateInfo { format: Format::R8G8B8A8_UNORM, extent: [SIDE, SIDE, 1], usage, ..Default::default() };
        let (mut pictures, mut images, mut views) = ([Picture::default(); 4], Vec::new(), Vec::new());
        for picture in &mut pictures {
            let id = resources.create_image(info.clone(), AllocationCreateInfo::default())?;
            let view = ImageView::new_default(resources.image(id)?.image().clone())?;
            *picture = Picture { image: view.image().handle(), view: view.handle() };
            images.push(id);
            views.push(view);
        }
        let image = images[Slot::Source as usize];
        let clear_value = [f32::from(SEED) / 255.0, 0.0, 0.0, 1.0].into();
        // SAFETY: the task declares its one access. The device has the features, and outlives the code.
        let code = unsafe {
            let clear = |commands: &mut RecordingCommandBuffer<'_>, _: &mut TaskContext<'_>| {
                commands.clear_color_image(&ClearColorImageInfo { image, clear_value, ..Default::default() })?;
                Ok(())
            };
            let accesses = [(image, AccessTypes::CLEAR_TRANSFER_WRITE, OPTIMAL)];
            vulkano_taskgraph::execute(&queue, &resources, flight, clear, [], [], accesses)?;
            Commands::new(&raw, programs, Descriptors::ReadyMade(pictures))?
        };
        let world = World { code, pictures };
        let mut this = Self { world, compiled: None, rebuilds, images, _views: views, flight, resources, queue };
        this.finish()?;
        Ok(this)
    }

    fn compile(&self, chain: Chain) -> Result<ExecutableTaskGraph<World>> {
        let (read, write) = match chain.work {
            Work::Compute => (AccessTypes::COMPUTE_SHADER_STORAGE_READ, AccessTypes::COMPUTE_SHADER_STORAGE_WRITE),
            Work::Copy => (AccessTypes::COPY_TRANSFER_READ, AccessTypes::COPY_TRANSFER_WRITE),
            Work::Raster => (AccessTypes::FRAGMENT_SHADER_SAMPLED_READ, AccessTypes::COLOR_ATTACHMENT_WRITE),
        };
        let (mut graph, mut previous) = (TaskGraph::new(&self.resources, chain.passes as u32, 4), None);
        for link in chain.links() {
            let node = graph
                .create_task_node("pass", QueueFamilyType::Graphics, Pass(chain.work, link))
                .image_access(self.images[link.from as usize], read, OPTIMAL)
                .image_access(self.images[link.to as usize], write, OPTIMAL)
                .build();
            if let Some(previous) = previous.replace(node) {
                graph.add_edge(previous, node)?;
            }
        }
        let info = CompileInfo { queues: &[&self.queue], flight_id: self.flight, ..Default::default() };
        // SAFETY: the edges order all accesses, and the queue can make them.
        unsafe { graph.compile(&info) }.map_err(|error| anyhow!("{error}"))
    }
}

impl Contender for OnTaskGraph {
    fn frame(&mut self, chain: Chain) -> Result<()> {
        let graph = match self.compiled.take().filter(|(compiled, _)| *compiled == chain && !self.rebuilds) {
            Some((_, graph)) => graph,
            None => self.compile(chain)?,
        };
        // SAFETY: no other graph is using the images.
        unsafe { graph.execute(ResourceMap::new(&graph)?, &self.world, || {}) }?;
        self.compiled = Some((chain, graph));
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        let flight = self.resources.flight(self.flight)?;
        Ok(flight.wait_for_frame(flight.current_frame() - 1, None)?)
    }

    fn result(&mut self) -> Result<Option<u8>> {
        let buffer: Id<Buffer> = self.resources.create_buffer(
            BufferCreateInfo { usage: BufferUsage::TRANSFER_DST, ..Default::default() },
            AllocationCreateInfo { memory_type_filter: MemoryTypeFilter::HOST_RANDOM_ACCESS, ..Default::default() },
            DeviceLayout::new_unsized::<[u32]>((SIDE * SIDE).into()).context("the picture is empty")?,
        )?;
        let (image, mut red) = (self.images[Slot::Result as usize], 0);
        // SAFETY: each task declares its accesses, and the first has finished before the second starts.
        unsafe {
            let copy = |commands: &mut RecordingCommandBuffer<'_>, _: &mut TaskContext<'_>| {
                let info = CopyImageToBufferInfo { src_image: image, dst_buffer: buffer, ..Default::default() };
                commands.copy_image_to_buffer(&info)?;
                Ok(())
            };
            let (to, from) =
                ([(buffer, AccessTypes::COPY_TRANSFER_WRITE)], [(image, AccessTypes::COPY_TRANSFER_READ, OPTIMAL)]);
            vulkano_taskgraph::execute(&self.queue, &self.resources, self.flight, copy, [], to, from)?;
            self.finish()?;
            let read = |_: &mut RecordingCommandBuffer<'_>, task: &mut TaskContext<'_>| {
                red = task.read_buffer::<[u8]>(buffer, ..)?[0];
                Ok(())
            };
            let accesses = [(buffer, HostAccessType::Read)];
            vulkano_taskgraph::execute(&self.queue, &self.resources, self.flight, read, accesses, [], [])?;
        }
        self.finish()?;
        Ok(Some(red))
    }
}
