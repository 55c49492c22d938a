//! Where device memory comes from.

use std::any::Any;
use std::ptr::NonNull;
use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;
use framewright::{Error, ErrorKind, Result};
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, AllocatorCreateDesc};
use gpu_allocator::{AllocationSizes, MemoryLocation};

use crate::error::ensure;

/// Who reads and writes a block of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// Only the GPU.
    Device,
    /// The CPU writes it and shaders read it often, so it is best on the device. Mapped and coherent.
    Shared,
    /// The CPU reads or writes it and the GPU copies it once, so it is best on the host. Mapped and coherent.
    Host,
}

/// What an [`Allocator`] is asked for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BlockRequest<'a> {
    /// What it is for.
    pub name: &'a str,
    /// Its size, its alignment and the memory types that will do.
    pub requirements: vk::MemoryRequirements,
    /// Who reads and writes it.
    pub location: Location,
    /// Whether it holds only buffers. Otherwise it holds only images of optimal tiling.
    pub linear: bool,
    /// Whether it is best given a `VkDeviceMemory` of exactly its size. Several resources may still be bound to it.
    pub exact: bool,
    /// What its `VkDeviceMemory` must be allocated with. Buffers need `DEVICE_ADDRESS` if the device has addresses on.
    pub flags: vk::MemoryAllocateFlags,
}

/// Memory from an [`Allocator`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Block {
    /// The memory that it is part of.
    pub memory: vk::DeviceMemory,
    /// Where in that it starts.
    pub offset: u64,
    /// Its first byte, unless its location is [`Location::Device`].
    pub mapped: Option<NonNull<u8>>,
    /// Whatever the allocator needs to free it.
    pub token: Box<dyn Any + Send + Sync>,
}

impl Block {
    /// A block with these fields.
    pub fn new(
        memory: vk::DeviceMemory,
        offset: u64,
        mapped: Option<NonNull<u8>>,
        token: impl Any + Send + Sync,
    ) -> Self {
        Self { memory, offset, mapped, token: Box::new(token) }
    }
}

// SAFETY: mapped device memory belongs to no thread.
unsafe impl Send for Block {}
// SAFETY: a shared block gives out only the pointer, whose use is unsafe in itself.
unsafe impl Sync for Block {}

/// A source of device memory. It is implemented for gpu-allocator's, and for any that is shared in an `Arc<Mutex>`.
///
/// # Safety
/// A block meets its request, keeps `bufferImageGranularity` from neighbours of the other kind, and overlaps no
/// other until it is freed.
pub unsafe trait Allocator: Send {
    /// Allocates a block. Running out is an [`ErrorKind::OutOfMemory`].
    fn allocate(&mut self, request: &BlockRequest<'_>) -> Result<Block>;

    /// Frees a block.
    ///
    /// # Safety
    /// The block came from this allocator, and the GPU no longer uses it.
    unsafe fn free(&mut self, block: Block);
}

// SAFETY: gpu-allocator makes these promises, and both of its mapped locations are coherent.
unsafe impl Allocator for gpu_allocator::vulkan::Allocator {
    fn allocate(&mut self, request: &BlockRequest<'_>) -> Result<Block> {
        let unknown = request.flags & !vk::MemoryAllocateFlags::DEVICE_ADDRESS;
        ensure!(
            unknown.is_empty(),
            Unsupported,
            "gpu-allocator cannot allocate with {unknown:?}; lend an Allocator that can"
        );
        let desc = AllocationCreateDesc {
            name: request.name,
            requirements: request.requirements,
            location: match request.location {
                Location::Device => MemoryLocation::GpuOnly,
                Location::Shared => MemoryLocation::CpuToGpu,
                Location::Host => MemoryLocation::GpuToCpu,
            },
            linear: request.linear,
            // Dedicated to a null buffer, an allocation stands alone and yet any resource can be bound to it.
            allocation_scheme: match request.exact {
                true => AllocationScheme::DedicatedBuffer(vk::Buffer::null()),
                false => AllocationScheme::GpuAllocatorManaged,
            },
        };
        let allocation = self.allocate(&desc).map_err(|error| {
            // gpu-allocator passes the driver's other results on only as text.
            let is_lost = error.to_string().contains("DEVICE_LOST");
            let kind = if is_lost { ErrorKind::DeviceLost } else { ErrorKind::OutOfMemory };
            Error::new(kind, format!("Vulkan could not allocate {} bytes: {error}", request.requirements.size))
        })?;
        // SAFETY: the memory is used only within the block, and freed only through the allocator.
        let memory = unsafe { allocation.memory() };
        Ok(Block::new(memory, allocation.offset(), allocation.mapped_ptr().map(NonNull::cast), allocation))
    }

    unsafe fn free(&mut self, block: Block) {
        if let Ok(allocation) = block.token.downcast::<Allocation>() {
            // It fails only for an allocation that is not its own.
            let _ = self.free(*allocation);
        }
    }
}

// SAFETY: it passes every call on.
unsafe impl<A: Allocator> Allocator for Arc<Mutex<A>> {
    fn allocate(&mut self, request: &BlockRequest<'_>) -> Result<Block> {
        self.lock().unwrap_or_else(PoisonError::into_inner).allocate(request)
    }

    unsafe fn free(&mut self, block: Block) {
        // SAFETY: the caller's promise is the same.
        unsafe { self.lock().unwrap_or_else(PoisonError::into_inner).free(block) }
    }
}

/// An allocator whose blocks start small, since heaps do not come from them.
pub(crate) fn modest_allocator(
    instance: &ash::Instance,
    physical_device: vk::PhysicalDevice,
    device: &ash::Device,
    buffer_device_address: bool,
) -> Result<Box<dyn Allocator>> {
    const FIRST_BLOCK: u64 = 4 << 20;
    const MAX_BLOCK: u64 = 64 << 20;
    let allocator = gpu_allocator::vulkan::Allocator::new(&AllocatorCreateDesc {
        instance: instance.clone(),
        device: device.clone(),
        physical_device,
        debug_settings: Default::default(),
        buffer_device_address,
        allocation_sizes: AllocationSizes::new(FIRST_BLOCK, FIRST_BLOCK)
            .with_max_device_memblock_size(MAX_BLOCK)
            .with_max_host_memblock_size(MAX_BLOCK),
    });
    Ok(Box::new(allocator.map_err(|error| Error::new(ErrorKind::Driver, error.to_string()))?))
}
