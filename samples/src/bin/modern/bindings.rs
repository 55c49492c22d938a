//! The one pipeline layout of the native passes. Set 0 is pushed by each pass, and set 1 is the heap.

use std::sync::Arc;

use ash::vk;
use bytemuck::NoUninit;
use framewright_vulkan::RawTexture;

use crate::device::Gpu;
use crate::features::Feature;
use crate::heap::Heap;

const PUSH_BYTES: u32 = 64;

/// What set 0 can hold.
#[derive(Clone, Copy)]
pub enum Binding {
    Constants(vk::Buffer),
    Objects(vk::Buffer),
    Instances(vk::Buffer),
    Target(RawTexture),
    World(vk::AccelerationStructureKHR),
}

/// The type of each binding of set 0, in the order of [`Binding`].
const TYPES: [vk::DescriptorType; 5] = [
    vk::DescriptorType::UNIFORM_BUFFER,
    vk::DescriptorType::STORAGE_BUFFER,
    vk::DescriptorType::STORAGE_BUFFER,
    vk::DescriptorType::STORAGE_IMAGE,
    vk::DescriptorType::ACCELERATION_STRUCTURE_KHR,
];

pub struct Layout {
    pub raw: vk::PipelineLayout,
    pub heap: Option<Arc<Heap>>,
    pub gpu: Arc<Gpu>,
    pushed: vk::DescriptorSetLayout,
}

impl Layout {
    pub fn new(gpu: &Arc<Gpu>) -> anyhow::Result<Arc<Self>> {
        let has_heap = gpu.has(Feature::Textures) || gpu.has(Feature::Shadows);
        let heap = has_heap.then(|| Heap::new(gpu)).transpose()?.map(Arc::new);
        let describe = |(binding, kind)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::ALL)
        };
        // Only the shadows use more than the constants and the objects.
        let count = if gpu.has(Feature::Shadows) { TYPES.len() } else { 2 };
        let bindings: Vec<_> = (0..).zip(TYPES).take(count).map(describe).collect();
        let pushed = vk::DescriptorSetLayoutCreateInfo::default()
            .flags(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR)
            .bindings(&bindings);
        let ranges = [vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::ALL, offset: 0, size: PUSH_BYTES }];

        // SAFETY: the descriptions name only what the device has on.
        unsafe {
            let pushed = gpu.device.create_descriptor_set_layout(&pushed, None)?;
            let sets: Vec<_> = [pushed].into_iter().chain(heap.as_ref().map(|heap| heap.layout)).collect();
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&ranges);
            let raw = gpu.device.create_pipeline_layout(&info, None)?;
            Ok(Arc::new(Self { raw, heap, gpu: gpu.clone(), pushed }))
        }
    }

    /// # Safety
    /// `commands` is recording, and the handles are valid until it has run.
    pub unsafe fn bind<T: NoUninit>(
        &self,
        commands: vk::CommandBuffer,
        point: vk::PipelineBindPoint,
        bindings: &[Binding],
        push: &[T],
    ) {
        let device = &self.gpu.device;
        // SAFETY: the caller vouches for the handles.
        unsafe {
            for &binding in bindings {
                self.push_descriptor(commands, point, binding);
            }
            if let Some(heap) = &self.heap {
                device.cmd_bind_descriptor_sets(commands, point, self.raw, 1, &[heap.set], &[]);
            }
            if !push.is_empty() {
                device.cmd_push_constants(commands, self.raw, vk::ShaderStageFlags::ALL, 0, bytemuck::cast_slice(push));
            }
        }
    }

    /// # Safety
    /// As for `bind`.
    unsafe fn push_descriptor(&self, commands: vk::CommandBuffer, point: vk::PipelineBindPoint, binding: Binding) {
        let push = |index: usize, write: vk::WriteDescriptorSet<'_>| {
            let write = write.dst_binding(index as u32).descriptor_type(TYPES[index]).descriptor_count(1);
            // SAFETY: the caller's promise is the same.
            unsafe { self.gpu.push_descriptors.cmd_push_descriptor_set(commands, point, self.raw, 0, &[write]) }
        };
        let write = vk::WriteDescriptorSet::default();
        let whole = |buffer| [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        match binding {
            Binding::Constants(buffer) => push(0, write.buffer_info(&whole(buffer))),
            Binding::Objects(buffer) => push(1, write.buffer_info(&whole(buffer))),
            Binding::Instances(buffer) => push(2, write.buffer_info(&whole(buffer))),
            Binding::Target(texture) => {
                let image = vk::DescriptorImageInfo::default().image_view(texture.view).image_layout(texture.layout);
                push(3, write.image_info(&[image]));
            }
            Binding::World(structure) => {
                let structures = [structure];
                let mut next =
                    vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&structures);
                push(4, write.push_next(&mut next));
            }
        }
    }
}

impl Drop for Layout {
    fn drop(&mut self) {
        // SAFETY: the renderer is dropped first, and waits for its frames.
        unsafe {
            self.gpu.device.destroy_pipeline_layout(self.raw, None);
            self.gpu.device.destroy_descriptor_set_layout(self.pushed, None);
        }
    }
}
