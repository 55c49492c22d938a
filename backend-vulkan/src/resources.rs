//! The heaps, textures and buffers that ids stand for.

use std::sync::Arc;

use ash::vk;
use framewright::backend::{
    BufferId, Census, HeapId, HeapSpec, Memory, MemoryClass, MemoryNeed, ResourceDesc, ResourceId, ResourceSpec,
    TextureId,
};
use framewright::{Channels, Layout, Result, Subresources, TextureDesc, Usage};
use slotmap::SlotMap;

use crate::allocator::{BlockRequest, Location};
use crate::error::ensure;
use crate::format::{aspects, format_to_vk, image_usage};
use crate::gpu::{Allocation, Gpu, Owned};
use crate::storage::{Place, Stored, buffer_info, create_buffer, create_image, image_info};

/// How a view shows part of a texture.
#[derive(Clone, Copy)]
pub(crate) struct ViewShape {
    pub kind: vk::ImageViewType,
    pub channels: Channels,
    /// Shaders see only depth, while an attachment has stencil too.
    pub with_stencil: bool,
    /// A storage image sees sRGB texels as they are encoded.
    pub is_storage: bool,
}

impl ViewShape {
    pub const ATTACHMENT: Self =
        Self { kind: vk::ImageViewType::TYPE_2D, channels: Channels::Stored, with_stencil: true, is_storage: false };

    pub const fn for_shaders(kind: vk::ImageViewType, channels: Channels) -> Self {
        Self { kind, channels, with_stencil: false, is_storage: false }
    }
}

pub(crate) struct Texture {
    pub raw: vk::Image,
    pub desc: TextureDesc,
    pub usage: Usage,
    pub aspects: vk::ImageAspectFlags,
    /// Sorted by key.
    views: Vec<(u64, Owned<vk::ImageView>)>,
    /// `None` for an import.
    stored: Option<Stored<vk::Image>>,
}

impl Texture {
    pub fn borrowed(raw: vk::Image, desc: TextureDesc, usage: Usage) -> Self {
        Self { raw, desc, usage, aspects: aspects(desc.format), views: Vec::new(), stored: None }
    }

    #[inline]
    pub fn layout(&self, layout: Layout) -> vk::ImageLayout {
        let is_depth_target = self.aspects != vk::ImageAspectFlags::COLOR && self.usage.contains(Usage::ATTACHMENT);
        match layout {
            Layout::Undefined => vk::ImageLayout::UNDEFINED,
            Layout::Attachment if is_depth_target => vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            Layout::Attachment => vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
            Layout::ReadOnly if is_depth_target => vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
            Layout::ReadOnly => vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
            Layout::CopySource => vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
            Layout::CopyDestination => vk::ImageLayout::TRANSFER_DST_OPTIMAL,
            Layout::Present => vk::ImageLayout::PRESENT_SRC_KHR,
            _ => vk::ImageLayout::GENERAL,
        }
    }

    #[inline]
    pub fn range(&self, range: Subresources) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask: self.aspects,
            base_mip_level: range.mip.into(),
            level_count: range.mips.into(),
            base_array_layer: range.layer.into(),
            layer_count: range.layers.into(),
        }
    }

    #[inline]
    pub fn view(&mut self, gpu: &Arc<Gpu>, range: Subresources, mut shape: ViewShape) -> Result<vk::ImageView> {
        shape.with_stencil &= self.aspects.contains(vk::ImageAspectFlags::STENCIL);
        shape.is_storage &= self.desc.format.stored_as() != self.desc.format;
        let key = u64::from(range.mip)
            | u64::from(range.mips) << 8
            | u64::from(range.layer) << 16
            | u64::from(range.layers) << 32
            | (shape.kind.as_raw() as u64) << 48
            | (shape.channels as u64) << 52
            | u64::from(shape.with_stencil) << 60
            | u64::from(shape.is_storage) << 61;
        match self.views.binary_search_by_key(&key, |&(key, _)| key) {
            Ok(index) => Ok(self.views[index].1.raw),
            Err(index) => {
                self.views.insert(index, (key, self.create_view(gpu, range, shape)?));
                Ok(self.views[index].1.raw)
            }
        }
    }

    #[cold]
    fn create_view(&self, gpu: &Arc<Gpu>, range: Subresources, shape: ViewShape) -> Result<Owned<vk::ImageView>> {
        use vk::ComponentSwizzle as From;
        let [r, g, b, a] = match shape.channels {
            Channels::Opaque => [From::R, From::G, From::B, From::ONE],
            Channels::Luminance => [From::R, From::R, From::R, From::ONE],
            Channels::LuminanceAlpha => [From::R, From::R, From::R, From::G],
            Channels::Alpha => [From::ZERO, From::ZERO, From::ZERO, From::R],
            _ => [From::IDENTITY; 4],
        };
        let mut range = self.range(range);
        if !shape.with_stencil {
            range.aspect_mask &= !vk::ImageAspectFlags::STENCIL;
        }
        let format = if shape.is_storage { self.desc.format.stored_as() } else { self.desc.format };
        let mut info = vk::ImageViewCreateInfo::default()
            .image(self.raw)
            .view_type(shape.kind)
            .format(format_to_vk(format))
            .components(vk::ComponentMapping { r, g, b, a })
            .subresource_range(range);
        // An sRGB view cannot inherit its image's storage usage.
        let mut usage = vk::ImageViewUsageCreateInfo::default().usage(image_usage(self.usage - Usage::STORAGE, format));
        if format.stored_as() != format && self.usage.contains(Usage::STORAGE) {
            info = info.push_next(&mut usage);
        }
        // SAFETY: the image is alive, and core has checked the range and shape against it.
        gpu.own(unsafe { gpu.device.create_image_view(&info, None) }, "make an image view")
    }
}

pub(crate) struct Buffer {
    pub raw: vk::Buffer,
    pub is_readback: bool,
    /// `None` for an import.
    stored: Option<Stored<vk::Buffer>>,
}

impl Buffer {
    pub fn borrowed(raw: vk::Buffer) -> Self {
        Self { raw, is_readback: false, stored: None }
    }
}

/// Smaller heaps are parts of the allocator's blocks.
const LEAST_EXACT_HEAP: u64 = 256 << 10;
/// A device may allow only 4,096 allocations, and the host needs some of them.
const MOST_EXACT_HEAPS: usize = 1024;
/// Set in the class of buffers, above the memory types. Apart from images, they need no `bufferImageGranularity`.
const BUFFER_CLASS: u128 = 1 << u32::BITS;

#[derive(Default)]
pub(crate) struct Resources {
    pub textures: SlotMap<TextureId, Texture>,
    pub buffers: SlotMap<BufferId, Buffer>,
    pub heaps: SlotMap<HeapId, Allocation>,
}

pub(crate) fn memory_need(gpu: &Gpu, spec: &ResourceSpec) -> Result<MemoryNeed> {
    let mut answer = vk::MemoryRequirements2::default();
    let kind = match &spec.desc {
        ResourceDesc::Texture(desc) => {
            let info = image_info(gpu, desc, spec.usage)?;
            let query = vk::DeviceImageMemoryRequirements::default().create_info(&info);
            // SAFETY: `image_info` has checked the description.
            unsafe { gpu.device.get_device_image_memory_requirements(&query, &mut answer) };
            0
        }
        &ResourceDesc::Buffer(bytes) => {
            let info = buffer_info(gpu, bytes, spec.usage)?;
            let query = vk::DeviceBufferMemoryRequirements::default().create_info(&info);
            // SAFETY: `buffer_info` has checked the description.
            unsafe { gpu.device.get_device_buffer_memory_requirements(&query, &mut answer) };
            BUFFER_CLASS
        }
    };
    let vk::MemoryRequirements { size, alignment, memory_type_bits } = answer.memory_requirements;
    // The query has no result code, so this is how a driver refuses.
    ensure!(size > 0, Limit, "it is larger than the device allows");
    Ok(MemoryNeed { bytes: size, alignment, class: MemoryClass(kind | u128::from(memory_type_bits)) })
}

impl Resources {
    pub fn create_heap(&mut self, gpu: &Arc<Gpu>, spec: &HeapSpec) -> Result<HeapId> {
        let MemoryNeed { bytes, alignment, class } = spec.need;
        Ok(self.heaps.insert(gpu.allocate(&BlockRequest {
            name: "framewright heap",
            requirements: vk::MemoryRequirements { size: bytes, alignment, memory_type_bits: class.0 as u32 },
            location: Location::Device,
            linear: class.0 & BUFFER_CLASS != 0,
            exact: bytes >= LEAST_EXACT_HEAP && self.heaps.len() < MOST_EXACT_HEAPS,
        })?))
    }

    pub fn create(&mut self, gpu: &Arc<Gpu>, name: &str, spec: &ResourceSpec, memory: Memory) -> Result<ResourceId> {
        let place = match memory {
            Memory::Own => Place::Own(Location::Device),
            Memory::Readback => Place::Own(Location::Host),
            Memory::Placed { heap, offset } => Place::Heap(&self.heaps[heap], offset),
        };
        Ok(match spec.desc {
            ResourceDesc::Texture(desc) => {
                let stored = create_image(gpu, name, &desc, spec.usage, place)?;
                let texture = Texture::borrowed(stored.handle.raw, desc, spec.usage);
                ResourceId::Texture(self.textures.insert(Texture { stored: Some(stored), ..texture }))
            }
            ResourceDesc::Buffer(bytes) => {
                let stored = create_buffer(gpu, name, bytes, spec.usage, place)?;
                let (raw, is_readback) = (stored.handle.raw, memory == Memory::Readback);
                ResourceId::Buffer(self.buffers.insert(Buffer { raw, is_readback, stored: Some(stored) }))
            }
        })
    }

    pub fn remove(&mut self, resource: ResourceId) {
        match resource {
            ResourceId::Texture(texture) => drop(self.textures.remove(texture)),
            ResourceId::Buffer(buffer) => drop(self.buffers.remove(buffer)),
        }
    }

    pub fn read(&self, buffer: BufferId, bytes: &mut [u8]) -> Result<()> {
        let buffer = &self.buffers[buffer];
        let stored =
            buffer.stored.as_ref().filter(|stored| buffer.is_readback && stored.own_bytes() >= bytes.len() as u64);
        let start = stored.map_or(std::ptr::null_mut(), Stored::mapped);
        ensure!(!start.is_null(), Invalid, "the CPU cannot read {} bytes from this buffer", bytes.len());
        // SAFETY: the mapping is coherent and this long, and the frame that wrote it has retired.
        unsafe { start.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
        Ok(())
    }

    pub fn census(&self) -> Census {
        let views: usize = self.textures.values().map(|texture| texture.views.len()).sum();
        let heaps = self.heaps.values().map(|heap| heap.bytes);
        let images = self.textures.values().flat_map(|texture| &texture.stored).map(Stored::own_bytes);
        let buffers = self.buffers.values().flat_map(|buffer| &buffer.stored).map(Stored::own_bytes);
        let sizes = heaps.chain(images).chain(buffers);
        Census::new(views + sizes.clone().count(), sizes.sum())
    }
}
