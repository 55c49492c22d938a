//! The chain in hand-written ash: four images, the fewest barriers, and no graph.

use anyhow::{Context, Result};
use framewright::{Queue, Renderer};
use framewright_vulkan::ash::vk::{self, AccessFlags2 as Does, ImageLayout as Layout, PipelineStageFlags2 as Stage};
use framewright_vulkan::ash::{self, khr};
use framewright_vulkan::{Settings, Vulkan};

use super::vulkan::{Commands, Descriptors, EXTENT, FORMAT, LAYERS, Picture, USAGE};
use super::{Chain, Contender, Programs, SEED, Slot, Work};

const WHOLE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

/// A way to use an image.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Use(Stage, Does, Layout);

const DISCARDED: Use = Use(Stage::NONE, Does::NONE, Layout::UNDEFINED);
const COPIED_FROM: Use = Use(Stage::ALL_TRANSFER, Does::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL);
const COPIED_TO: Use = Use(Stage::ALL_TRANSFER, Does::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL);

/// How a pass reads, and how it writes.
fn uses(work: Work) -> [Use; 2] {
    match work {
        Work::Compute => [
            Use(Stage::COMPUTE_SHADER, Does::SHADER_STORAGE_READ, Layout::GENERAL),
            Use(Stage::COMPUTE_SHADER, Does::SHADER_STORAGE_WRITE, Layout::GENERAL),
        ],
        Work::Copy => [COPIED_FROM, COPIED_TO],
        Work::Raster => [
            Use(Stage::FRAGMENT_SHADER, Does::SHADER_SAMPLED_READ, Layout::SHADER_READ_ONLY_OPTIMAL),
            Use(Stage::COLOR_ATTACHMENT_OUTPUT, Does::COLOR_ATTACHMENT_WRITE, Layout::COLOR_ATTACHMENT_OPTIMAL),
        ],
    }
}

/// Hand-written Vulkan as a contender.
pub(super) struct ByHand {
    code: Commands,
    objects: Objects,
    states: [Use; 4],
}

struct Objects {
    device: ash::Device,
    queue: vk::Queue,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    pictures: [Picture; 4],
    readback: vk::Buffer,
    /// The pictures', and then the buffer's.
    memories: Vec<vk::DeviceMemory>,
    /// It only starts and owns the device.
    host: Renderer<Vulkan>,
}

impl ByHand {
    pub fn new(settings: &Settings, programs: &Programs, pushes: bool) -> Result<Self> {
        let objects = Objects::new(Vulkan::headless(settings)?)?;
        let descriptors = match pushes {
            true => Descriptors::Pushed(khr::push_descriptor::Device::new(
                objects.host.backend().instance(),
                &objects.device,
            )),
            false => Descriptors::ReadyMade(objects.pictures),
        };
        // SAFETY: the device has the features, and `objects` is dropped after the code.
        let code = unsafe { Commands::new(&objects.device, programs, descriptors) }?;
        let mut this = Self { code, objects, states: [DISCARDED; 4] };
        this.submit(|this, commands| {
            let seed = vk::ClearColorValue { float32: [f32::from(SEED) / 255.0, 0.0, 0.0, 1.0] };
            this.transition([(Slot::Source, COPIED_TO)]);
            let image = this.objects.pictures[Slot::Source as usize].image;
            // SAFETY: the command buffer is recording, and the image is in this layout.
            unsafe { this.objects.device.cmd_clear_color_image(commands, image, COPIED_TO.2, &seed, &[WHOLE]) }
        })?;
        this.finish()?;
        Ok(this)
    }

    fn submit(&mut self, record: impl FnOnce(&mut Self, vk::CommandBuffer)) -> Result<()> {
        let Objects { queue, pool, commands, fence, .. } = self.objects;
        self.finish()?;
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(commands)];
        // SAFETY: the last submission has finished, so its pool and fence are free.
        unsafe {
            self.objects.device.reset_command_pool(pool, vk::CommandPoolResetFlags::empty())?;
            self.objects.device.begin_command_buffer(commands, &once)?;
            record(self, commands);
            let device = &self.objects.device;
            device.end_command_buffer(commands)?;
            device.reset_fences(&[fence])?;
            Ok(device.queue_submit2(queue, &[vk::SubmitInfo2::default().command_buffer_infos(&buffers)], fence)?)
        }
    }

    #[inline]
    fn transition<const N: usize>(&mut self, wanted: [(Slot, Use); N]) {
        let barriers = wanted.map(|(slot, after)| {
            let before = std::mem::replace(&mut self.states[slot as usize], after);
            vk::ImageMemoryBarrier2 {
                src_stage_mask: before.0,
                src_access_mask: before.1,
                old_layout: before.2,
                dst_stage_mask: after.0,
                dst_access_mask: after.1,
                new_layout: after.2,
                image: self.objects.pictures[slot as usize].image,
                subresource_range: WHOLE,
                ..Default::default()
            }
        });
        self.objects.barrier(&vk::DependencyInfo::default().image_memory_barriers(&barriers));
    }
}

impl Contender for ByHand {
    fn frame(&mut self, chain: Chain) -> Result<()> {
        let [read, write] = uses(chain.work);
        let flush = [memory_barrier(write, Use(write.0, read.1 | write.1, Layout::GENERAL))];
        self.submit(|this, commands| {
            // Storage images keep their layout, so one barrier on memory serves each later pass.
            if chain.work == Work::Compute {
                this.transition(Slot::ALL.map(|slot| (slot, if slot == Slot::Source { read } else { write })));
            }
            for link in chain.links() {
                match chain.work {
                    Work::Compute if link.from == Slot::Source => {}
                    Work::Compute => this.objects.barrier(&vk::DependencyInfo::default().memory_barriers(&flush)),
                    _ => this.transition([(link.from, read), (link.to, write)]),
                }
                let pictures = [link.from, link.to].map(|slot| this.objects.pictures[slot as usize]);
                // SAFETY: the command buffer is recording, and the barrier has set the layouts.
                unsafe { this.code.record(commands, chain.work, link, pictures) }
            }
        })
    }

    fn finish(&mut self) -> Result<()> {
        // SAFETY: the fence is signalled or submitted.
        Ok(unsafe { self.objects.device.wait_for_fences(&[self.objects.fence], true, u64::MAX) }?)
    }

    fn result(&mut self) -> Result<Option<u8>> {
        self.submit(|this, commands| {
            this.transition([(Slot::Result, COPIED_FROM)]);
            let Objects { device, pictures, readback, .. } = &this.objects;
            let region = vk::BufferImageCopy::default().image_subresource(LAYERS).image_extent(EXTENT);
            let image = pictures[Slot::Result as usize].image;
            // SAFETY: the command buffer is recording, and the buffer has room for the image.
            unsafe { device.cmd_copy_image_to_buffer(commands, image, COPIED_FROM.2, *readback, &[region]) };
            let show = [memory_barrier(COPIED_TO, Use(Stage::HOST, Does::HOST_READ, Layout::GENERAL))];
            this.objects.barrier(&vk::DependencyInfo::default().memory_barriers(&show));
        })?;
        self.finish()?;
        let (device, memory) = (&self.objects.device, self.objects.memories[Slot::ALL.len()]);
        // SAFETY: the memory is coherent, and the copy into it has finished.
        unsafe {
            let red = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u8>().read();
            device.unmap_memory(memory);
            Ok(Some(red))
        }
    }
}

impl Drop for ByHand {
    fn drop(&mut self) {
        // It fails only if the device is lost, and then nothing is running.
        let _ = self.finish();
    }
}

fn memory_barrier(before: Use, after: Use) -> vk::MemoryBarrier2<'static> {
    let barrier = vk::MemoryBarrier2::default().src_stage_mask(before.0).src_access_mask(before.1);
    barrier.dst_stage_mask(after.0).dst_access_mask(after.1)
}

impl Objects {
    fn new(host: Renderer<Vulkan>) -> Result<Self> {
        use vk::MemoryPropertyFlags as Kind;
        let gpu = host.backend();
        let (device, queue) = (gpu.device().clone(), gpu.queue(Queue::Main));
        let image = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMAT)
            .extent(EXTENT)
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(USAGE);
        let view = vk::ImageViewCreateInfo::default().view_type(vk::ImageViewType::TYPE_2D).format(FORMAT);
        let bytes = u64::from(4 * EXTENT.width * EXTENT.height);
        let buffer = vk::BufferCreateInfo::default().size(bytes).usage(vk::BufferUsageFlags::TRANSFER_DST);
        let (mut pictures, mut memories) = ([Picture::default(); 4], Vec::new());

        // SAFETY: the device is alive, every Vulkan device has this format, and each object gets memory that suits it.
        unsafe {
            let kinds = gpu.instance().get_physical_device_memory_properties(gpu.physical_device());
            let mut allocate = |needs: vk::MemoryRequirements, kind| -> Result<_> {
                let suits = |&index: &u32| {
                    needs.memory_type_bits & 1 << index != 0
                        && kinds.memory_types[index as usize].property_flags.contains(kind)
                };
                let index = (0..kinds.memory_type_count).find(suits).context("no memory type suits")?;
                let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
                let memory = device.allocate_memory(&info, None)?;
                memories.push(memory);
                Ok(memory)
            };
            for picture in &mut pictures {
                picture.image = device.create_image(&image, None)?;
                let memory = allocate(device.get_image_memory_requirements(picture.image), Kind::DEVICE_LOCAL)?;
                device.bind_image_memory(picture.image, memory, 0)?;
                picture.view = device.create_image_view(&view.image(picture.image).subresource_range(WHOLE), None)?;
            }
            let readback = device.create_buffer(&buffer, None)?;
            let memory = allocate(device.get_buffer_memory_requirements(readback), Kind::HOST_COHERENT)?;
            device.bind_buffer_memory(readback, memory, 0)?;

            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(queue.family);
            let pool = device.create_command_pool(&pool.flags(vk::CommandPoolCreateFlags::TRANSIENT), None)?;
            let one = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&one)?[0];
            let fence =
                device.create_fence(&vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED), None)?;
            Ok(Self { device, queue: queue.raw, pool, commands, fence, pictures, readback, memories, host })
        }
    }

    /// Only for use while a frame is being recorded.
    #[inline]
    fn barrier(&self, dependency: &vk::DependencyInfo<'_>) {
        // SAFETY: the command buffer is recording outside a render pass.
        unsafe { self.device.cmd_pipeline_barrier2(self.commands, dependency) }
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // SAFETY: their owner has waited for the last submission.
        unsafe {
            for picture in self.pictures {
                self.device.destroy_image_view(picture.view, None);
                self.device.destroy_image(picture.image, None);
            }
            self.device.destroy_buffer(self.readback, None);
            self.memories.iter().for_each(|&memory| self.device.free_memory(memory, None));
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_fence(self.fence, None);
        }
    }
}
