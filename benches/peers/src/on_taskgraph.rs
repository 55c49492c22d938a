//! vulkano-taskgraph, rebuilt in each frame or compiled once.

use std::cell::RefCell;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use framewright::{Layout, Load};
use framewright_benches::cpu::Contender;
use framewright_benches::cpu::vulkan::{self, BUFFER_USAGE, Bound, Commands, Descriptors, Gpu, image_info};
use framewright_benches::cpu::workload::{Access, BufferAccess, Step, Turn, Workload};
use vulkano::buffer::{Buffer, BufferCreateInfo};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocatorCreateInfo;
use vulkano::device::{Device, DeviceCreateInfo, DeviceFeatures, Queue, QueueCreateInfo};
use vulkano::image::{Image, ImageCreateInfo};
use vulkano::instance::Instance;
use vulkano::memory::allocator::DeviceLayout;
use vulkano::{VulkanLibrary, VulkanObject};
use vulkano_taskgraph::command_buffer::RecordingCommandBuffer;
use vulkano_taskgraph::graph::{CompileInfo, ExecutableTaskGraph, ResourceMap, TaskGraph};
use vulkano_taskgraph::resource::{AccessTypes, Flight, ImageLayoutType, Resources};
use vulkano_taskgraph::{Id, QueueFamilyType, Task, TaskContext, TaskResult};

pub struct OnTaskGraph {
    world: World,
    /// By turn. If the graph is rebuilt, the first is the last turn's.
    compiled: [Option<ExecutableTaskGraph<World>>; 5],
    rebuilds: bool,
    turns: Vec<Vec<Node>>,
    resource_count: u32,
    flight: Id<Flight>,
    resources: Arc<Resources>,
    queue: Arc<Queue>,
}

struct World {
    code: Commands,
    bound: RefCell<Bound>,
}

/// What a step declares.
struct Node {
    images: Vec<(Id<Image>, AccessTypes, ImageLayoutType)>,
    buffers: Vec<(Id<Buffer>, AccessTypes)>,
}

struct Record(Turn, usize);

impl Task for Record {
    type World = World;

    unsafe fn execute(
        &self,
        commands: &mut RecordingCommandBuffer<'_>,
        _: &mut TaskContext<'_>,
        world: &World,
    ) -> TaskResult {
        // SAFETY: the graph has met the step's claims, and records a turn into one command buffer.
        unsafe { world.code.record(commands.as_raw().handle(), &mut world.bound.borrow_mut(), self.0, self.1) };
        Ok(())
    }
}

fn start_device() -> Result<(Arc<Queue>, Gpu)> {
    let instance = Instance::new(VulkanLibrary::new()?, Default::default())?;
    let physical = instance.enumerate_physical_devices()?.next().context("there is no device")?;
    let enabled_features = DeviceFeatures {
        dynamic_rendering: true,
        maintenance4: true,
        shader_storage_image_extended_formats: true,
        synchronization2: true,
        ..Default::default()
    };
    let queue_create_infos = vec![QueueCreateInfo::default()];
    let (device, mut queues) =
        Device::new(physical, DeviceCreateInfo { enabled_features, queue_create_infos, ..Default::default() })?;
    let functions = instance.fns();
    let raw = ash::Instance::from_parts_1_3(
        instance.handle(),
        functions.v1_0.clone(),
        functions.v1_1.clone(),
        functions.v1_3.clone(),
    );
    // SAFETY: the device is this instance's and has the features, and the contender keeps its queue.
    let gpu = unsafe {
        Gpu::new(&raw, device.physical_device().handle(), &ash::Device::load(&functions.v1_0, device.handle()))
    };
    Ok((queues.next().context("there is no queue")?, gpu))
}

impl OnTaskGraph {
    pub fn new(workload: &Workload, rebuilds: bool) -> Result<Self> {
        let (queue, gpu) = start_device()?;
        let resources = Resources::new(queue.device(), &Default::default());
        let (mut images, mut buffers, mut raw) = (Vec::new(), Vec::new(), vulkan::Resources::default());
        for info in workload.script.images.iter().map(|(image, usage)| image_info(image.desc, *usage)) {
            let info = ImageCreateInfo {
                format: info.format.try_into().map_err(|()| anyhow!("vulkano lacks {:?}", info.format))?,
                extent: [info.extent.width, info.extent.height, 1],
                array_layers: info.array_layers,
                mip_levels: info.mip_levels,
                usage: info.usage.into(),
                ..Default::default()
            };
            let id = resources.create_image(info, Default::default())?;
            raw.images.push(resources.image(id)?.image().handle());
            images.push(id);
        }
        for buffer in &workload.outline.buffers {
            let info = BufferCreateInfo { usage: BUFFER_USAGE.into(), ..Default::default() };
            let layout = DeviceLayout::new_unsized::<[u32]>(buffer.words.len() as u64).context("a buffer is empty")?;
            let id = resources.create_buffer(info, Default::default(), layout)?;
            raw.buffers.push(resources.buffer(id)?.buffer().handle());
            buffers.push(id);
        }
        // SAFETY: the resources are made as the workload says, and dropped after the code.
        let code = unsafe { Commands::new(&gpu, workload, &raw, Descriptors::ReadyMade) }?;
        Ok(Self {
            world: World { code, bound: RefCell::default() },
            compiled: Default::default(),
            rebuilds,
            turns: workload.script.prepare(|step| Ok(node(step, &images, &buffers)))?,
            resource_count: (images.len() + buffers.len()) as u32,
            flight: resources.create_flight(2)?,
            resources,
            queue,
        })
    }

    fn compile(&self, turn: Turn) -> Result<ExecutableTaskGraph<World>> {
        let nodes = &self.turns[turn as usize];
        let (mut graph, mut previous) =
            (TaskGraph::new(&self.resources, nodes.len() as u32, self.resource_count), None);
        for (step, Node { images, buffers }) in nodes.iter().enumerate() {
            let mut builder = graph.create_task_node("pass", QueueFamilyType::Graphics, Record(turn, step));
            images.iter().for_each(|&(id, access, layout)| _ = builder.image_access(id, access, layout));
            buffers.iter().for_each(|&(id, access)| _ = builder.buffer_access(id, access));
            let node = builder.build();
            if let Some(previous) = previous.replace(node) {
                graph.add_edge(previous, node)?;
            }
        }
        let info = CompileInfo { queues: &[&self.queue], flight_id: self.flight, ..Default::default() };
        // SAFETY: the edges order all accesses, and the queue can make them.
        unsafe { graph.compile(&info) }.map_err(|error| anyhow!("{error}"))
    }
}

fn node(step: &Step, images: &[Id<Image>], buffers: &[Id<Buffer>]) -> Node {
    use AccessTypes as Does;
    let by_stage = |compute, fragment| if step.is_compute() { compute } else { fragment };
    let image_access = |access: &Access| match access {
        Access::Sample => by_stage(Does::COMPUTE_SHADER_SAMPLED_READ, Does::FRAGMENT_SHADER_SAMPLED_READ),
        Access::StorageRead => Does::COMPUTE_SHADER_STORAGE_READ,
        Access::StorageWrite => Does::COMPUTE_SHADER_STORAGE_WRITE,
        Access::Color(Load::Keep) => Does::COLOR_ATTACHMENT_READ | Does::COLOR_ATTACHMENT_WRITE,
        Access::Color(_) => Does::COLOR_ATTACHMENT_WRITE,
        Access::Depth => Does::DEPTH_STENCIL_ATTACHMENT_WRITE,
        Access::DepthTest => Does::DEPTH_STENCIL_ATTACHMENT_READ,
        Access::CopyRead => Does::COPY_TRANSFER_READ,
        Access::CopyWrite => Does::COPY_TRANSFER_WRITE,
    };
    let buffer_access = |access| match access {
        // vkCmdUpdateBuffer runs in the clear stage, which it does not take for a buffer.
        BufferAccess::Upload => Does::GENERAL,
        BufferAccess::Vertices => Does::VERTEX_ATTRIBUTE_READ,
        BufferAccess::Indices => Does::INDEX_READ,
        BufferAccess::Uniform => by_stage(Does::COMPUTE_SHADER_UNIFORM_READ, Does::FRAGMENT_SHADER_UNIFORM_READ),
    };
    let images = step.images.iter().flat_map(|claim| {
        let layout = if claim.layout == Layout::General { ImageLayoutType::General } else { ImageLayoutType::Optimal };
        claim.accesses.iter().map(move |access| (images[claim.part.image.0], image_access(access), layout))
    });
    let buffers = step.buffers.iter().map(|&(id, access)| (buffers[id.0], buffer_access(access)));
    Node { images: images.collect(), buffers: buffers.collect() }
}

impl Contender for OnTaskGraph {
    fn submit(&mut self, turn: Turn) -> Result<()> {
        let place = if self.rebuilds { 0 } else { turn as usize };
        let graph = match self.compiled[place].take().filter(|_| !self.rebuilds) {
            Some(graph) => graph,
            None => self.compile(turn)?,
        };
        self.world.bound.take();
        // SAFETY: no other graph is using the resources.
        unsafe { graph.execute(ResourceMap::new(&graph)?, &self.world, || {}) }?;
        self.compiled[place] = Some(graph);
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        let flight = self.resources.flight(self.flight)?;
        Ok(flight.wait_for_frame(flight.current_frame() - 1, None)?)
    }

    fn result(&mut self) -> Result<Option<u8>> {
        Ok(Some(self.world.code.result()))
    }

    /// It resets a command pool, and so frees commands, only when it has used all of that pool's buffers.
    fn period(&self) -> u32 {
        StandardCommandBufferAllocatorCreateInfo::default().primary_buffer_count as u32
    }
}
