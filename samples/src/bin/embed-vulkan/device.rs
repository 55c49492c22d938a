//! The engine's own instance, device and allocator.

use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use ash::{khr, vk};
use framewright_vulkan::{DeviceQueue, Requirements};
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc};
use winit::raw_window_handle::RawDisplayHandle;

pub struct Gpu {
    pub entry: ash::Entry,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub queue: DeviceQueue,
    pub allocator: ManuallyDrop<Arc<Mutex<Allocator>>>,
}

impl Gpu {
    pub fn new(display: Option<RawDisplayHandle>) -> Result<Arc<Self>> {
        // All that Framewright asks of start-up: its version, features and extensions, beside the engine's own.
        let mut needs = framewright_vulkan::requirements();
        let swapchain = display.map(|_| khr::swapchain::NAME);
        let extensions: Vec<_> = needs.extensions.iter().chain(&swapchain).map(|name| name.as_ptr()).collect();
        let window_extensions = display.map(ash_window::enumerate_required_extensions).transpose()?.unwrap_or_default();

        // SAFETY: each call takes handles that the calls before it made, and asks only for what was checked.
        unsafe {
            let entry = ash::Entry::load().context("no Vulkan loader")?;
            let application = vk::ApplicationInfo::default().api_version(needs.api_version);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info.enabled_extension_names(window_extensions), None)?;

            let with_family = |physical| {
                Requirements::check(&instance, physical).ok()?;
                let families = instance.get_physical_device_queue_family_properties(physical);
                let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
                Some((physical, families.iter().position(|family| family.queue_flags.contains(both))? as u32))
            };
            let suitable = instance.enumerate_physical_devices()?.into_iter().find_map(with_family);
            let (physical, family) = suitable.context("no suitable Vulkan 1.3 device")?;

            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .enabled_features(&needs.features)
                .push_next(&mut needs.features_12)
                .push_next(&mut needs.features_13);
            let device = instance.create_device(physical, &info, None)?;
            let queue = DeviceQueue { raw: device.get_device_queue(family, 0), family };
            let allocator = ManuallyDrop::new(Arc::new(Mutex::new(Allocator::new(&AllocatorCreateDesc {
                instance: instance.clone(),
                device: device.clone(),
                physical_device: physical,
                debug_settings: Default::default(),
                buffer_device_address: false,
                allocation_sizes: Default::default(),
            })?)));
            Ok(Arc::new(Self { entry, instance, physical, device, queue, allocator }))
        }
    }

    pub fn wait_idle(&self) {
        // SAFETY: the engine has one thread. The wait fails only if the device is lost, and then nothing runs.
        let _ = unsafe { self.device.device_wait_idle() };
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: whatever uses the device holds an `Arc` of it, so all of that is gone.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

/// A vertex buffer that the CPU writes.
pub struct VertexBuffer {
    pub raw: vk::Buffer,
    pub memory: Allocation,
    gpu: Arc<Gpu>,
}

impl VertexBuffer {
    pub fn new(gpu: &Arc<Gpu>, bytes: u64) -> Result<Self> {
        let info = vk::BufferCreateInfo::default().size(bytes).usage(vk::BufferUsageFlags::VERTEX_BUFFER);
        // SAFETY: the memory is allocated to the new buffer's requirements.
        unsafe {
            let raw = gpu.device.create_buffer(&info, None)?;
            let memory = gpu.allocator.lock().expect("no thread panicked").allocate(&AllocationCreateDesc {
                name: "sprites",
                requirements: gpu.device.get_buffer_memory_requirements(raw),
                location: MemoryLocation::CpuToGpu,
                linear: true,
                allocation_scheme: AllocationScheme::GpuAllocatorManaged,
            })?;
            gpu.device.bind_buffer_memory(raw, memory.memory(), memory.offset())?;
            Ok(Self { raw, memory, gpu: gpu.clone() })
        }
    }
}

impl Drop for VertexBuffer {
    fn drop(&mut self) {
        // SAFETY: the engine waits for its frames before it drops anything.
        unsafe { self.gpu.device.destroy_buffer(self.raw, None) };
        if let Ok(mut allocator) = self.gpu.allocator.lock() {
            let _ = allocator.free(std::mem::take(&mut self.memory));
        }
    }
}
