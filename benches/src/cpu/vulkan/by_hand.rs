//! Hand-written ash as a contender. A frame only records and submits what was made ready before the first.

use std::rc::Rc;

use anyhow::Result;
use framewright_vulkan::ash::{Device, vk};

use super::barriers::{self, Batch};
use super::commands::{Commands, Resources};
use super::host::Host;
use super::names::image_info;
use super::objects::Objects;
use super::pipelines::Descriptors;
use super::recorder::Bound;
use crate::cpu::entry::Contender;
use crate::cpu::workload::{Turn, Workload};

pub struct ByHand {
    code: Commands,
    barriers: Vec<Vec<Option<Batch>>>,
    queue: vk::Queue,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    objects: Objects,
    _host: Rc<Host>,
}

impl ByHand {
    pub fn new(host: &Rc<Host>, workload: &Workload, descriptors: Descriptors) -> Result<Self> {
        let (mut objects, device, queue) = (Objects::new(&host.gpu), &host.gpu.device, host.queue());
        let local = vk::MemoryPropertyFlags::DEVICE_LOCAL;
        let buffers = workload.outline.buffers.iter().map(|buffer| Ok(objects.buffer(buffer.bytes().len(), local)?.0));
        let buffers = buffers.collect::<Result<_>>()?;
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(queue.family);
        let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        // SAFETY: the device has the formats and can push descriptors, and the fields are dropped in a safe order.
        unsafe {
            let images =
                workload.script.images.iter().map(|(image, usage)| objects.image(&image_info(image.desc, *usage)));
            let resources = Resources { images: images.collect::<Result<_>>()?, buffers };
            let pool = device.create_command_pool(&pool.flags(vk::CommandPoolCreateFlags::TRANSIENT), None)?;
            let one = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            Ok(Self {
                pool: objects.keep(pool, Device::destroy_command_pool),
                code: Commands::new(&host.gpu, workload, &resources, descriptors)?,
                barriers: barriers::plan(&workload.script, &resources.images),
                queue: queue.raw,
                commands: device.allocate_command_buffers(&one)?[0],
                fence: objects.keep(device.create_fence(&signalled, None)?, Device::destroy_fence),
                objects,
                _host: host.clone(),
            })
        }
    }
}

impl Contender for ByHand {
    fn submit(&mut self, turn: Turn) -> Result<()> {
        self.finish()?;
        let (Self { queue, pool, commands, fence, .. }, device) = (&*self, &self.objects.gpu.device);
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let (buffers, mut bound) =
            ([vk::CommandBufferSubmitInfo::default().command_buffer(*commands)], Bound::default());
        // SAFETY: the last submission has finished, and the barriers were planned for the turns in their order.
        unsafe {
            device.reset_command_pool(*pool, vk::CommandPoolResetFlags::empty())?;
            device.begin_command_buffer(*commands, &once)?;
            for (step, batch) in self.barriers[turn as usize].iter().enumerate() {
                if let Some(batch) = batch {
                    device.cmd_pipeline_barrier2(*commands, &batch.info());
                }
                self.code.record(*commands, &mut bound, turn, step);
            }
            device.end_command_buffer(*commands)?;
            device.reset_fences(&[*fence])?;
            Ok(device.queue_submit2(*queue, &[vk::SubmitInfo2::default().command_buffer_infos(&buffers)], *fence)?)
        }
    }

    fn finish(&mut self) -> Result<()> {
        // SAFETY: the fence is signalled or submitted.
        Ok(unsafe { self.objects.gpu.device.wait_for_fences(&[self.fence], true, u64::MAX) }?)
    }

    fn result(&mut self) -> Result<Option<u8>> {
        Ok(Some(self.code.result()))
    }
}

impl Drop for ByHand {
    fn drop(&mut self) {
        // It fails only if the device is lost, and then nothing is running.
        // SAFETY: one thread uses the queue.
        let _ = unsafe { self.objects.gpu.device.queue_wait_idle(self.queue) };
    }
}
