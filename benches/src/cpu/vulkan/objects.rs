//! Makes Vulkan objects, and destroys them together.

use std::sync::atomic::AtomicU32;

use anyhow::{Context, Result};
use framewright_vulkan::ash::vk::{self, MemoryPropertyFlags as Kind};
use framewright_vulkan::ash::{Device, Instance, khr};
use framewright_vulkan::format_to_vk;

use super::names::{self, BUFFER_USAGE};
use crate::cpu::workload::Part;

/// A device, whoever started it.
#[derive(Clone)]
pub struct Gpu {
    pub(super) device: Device,
    pub(super) push: khr::push_descriptor::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
}

impl Gpu {
    /// # Safety
    /// The three belong together, and the device has dynamic rendering, `maintenance4` and the extended formats of
    /// storage images. It outlives all that is made from the result, which outlives the work that it records.
    pub unsafe fn new(instance: &Instance, physical: vk::PhysicalDevice, device: &Device) -> Self {
        // SAFETY: the caller vouches for both.
        let memory = unsafe { instance.get_physical_device_memory_properties(physical) };
        Self { device: device.clone(), push: khr::push_descriptor::Device::new(instance, device), memory }
    }
}

/// A buffer that the CPU sees.
pub struct Mapped {
    pub buffer: vk::Buffer,
    /// They really last only as long as the [`Objects`] that made them.
    words: &'static [AtomicU32],
}

impl Mapped {
    #[inline]
    pub fn word(&self, offset: u32) -> &AtomicU32 {
        &self.words[offset as usize / 4]
    }
}

type Destroy<T> = unsafe fn(&Device, T, Option<&vk::AllocationCallbacks<'_>>);
type Undo = Box<dyn FnOnce(&Device) + Send + Sync>;

pub struct Objects {
    pub gpu: Gpu,
    undo: Vec<Undo>,
}

impl Objects {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), undo: Vec::new() }
    }

    /// # Safety
    /// The object is the device's, `destroy` suits it, and nothing else destroys it.
    pub unsafe fn keep<T: Copy + Send + Sync + 'static>(&mut self, object: T, destroy: Destroy<T>) -> T {
        // SAFETY: the caller's promise, and that of `Gpu::new`.
        self.undo.push(Box::new(move |device| unsafe { destroy(device, object, None) }));
        object
    }

    /// # Safety
    /// The device can make such an image.
    pub unsafe fn image(&mut self, info: &vk::ImageCreateInfo<'_>) -> Result<vk::Image> {
        // SAFETY: the image gets memory that suits it.
        unsafe {
            let image = self.keep(self.gpu.device.create_image(info, None)?, Device::destroy_image);
            let memory = self.allocate(self.gpu.device.get_image_memory_requirements(image), Kind::DEVICE_LOCAL)?;
            self.gpu.device.bind_image_memory(image, memory, 0)?;
            Ok(image)
        }
    }

    /// # Safety
    /// `part` describes `image`.
    pub unsafe fn view(&mut self, image: vk::Image, part: Part) -> Result<vk::ImageView> {
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(if part.is_array() { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D })
            .format(format_to_vk(part.whole.format))
            .subresource_range(names::range(part.whole, part.range));
        // SAFETY: the caller's promise.
        Ok(unsafe { self.keep(self.gpu.device.create_image_view(&info, None)?, Device::destroy_image_view) })
    }

    pub fn buffer(&mut self, bytes: usize, kind: Kind) -> Result<(vk::Buffer, vk::DeviceMemory)> {
        let info = vk::BufferCreateInfo::default().size(bytes.max(1) as u64).usage(BUFFER_USAGE);
        // SAFETY: the buffer is not empty, and gets memory that suits it.
        unsafe {
            let buffer = self.keep(self.gpu.device.create_buffer(&info, None)?, Device::destroy_buffer);
            let memory = self.allocate(self.gpu.device.get_buffer_memory_requirements(buffer), kind)?;
            self.gpu.device.bind_buffer_memory(buffer, memory, 0)?;
            Ok((buffer, memory))
        }
    }

    /// # Safety
    /// The result is not used once this is dropped.
    pub unsafe fn mapped(&mut self, bytes: usize) -> Result<Mapped> {
        let (buffer, memory) = self.buffer(bytes, Kind::HOST_VISIBLE | Kind::HOST_COHERENT)?;
        // SAFETY: a mapping is aligned, and lasts until its memory is freed.
        unsafe {
            let start = self.gpu.device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
            Ok(Mapped { buffer, words: std::slice::from_raw_parts(start.cast(), bytes / 4) })
        }
    }

    fn allocate(&mut self, needs: vk::MemoryRequirements, kind: Kind) -> Result<vk::DeviceMemory> {
        let suits = |(index, offered): &(u32, &vk::MemoryType)| {
            needs.memory_type_bits & 1 << index != 0 && offered.property_flags.contains(kind)
        };
        let (index, _) = (0..).zip(self.gpu.memory.memory_types_as_slice()).find(suits).context("no memory suits")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the type is one of the device's.
        Ok(unsafe { self.keep(self.gpu.device.allocate_memory(&info, None)?, Device::free_memory) })
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        self.undo.drain(..).rev().for_each(|undo| undo(&self.gpu.device));
    }
}
