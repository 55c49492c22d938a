//! The engine's descriptor heap: one array of textures, which shaders index.
//!
//! A view gets a slot when a pass first needs it, and keeps it until the renderer says that the view is released. By
//! then every frame that used it has retired, so the slot can be written again while other frames are in flight.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk;
use framewright::{Error, ErrorKind};
use framewright_vulkan::RawTexture;

use crate::device::Gpu;

const SLOTS: u32 = 1024;
const KIND: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

pub struct Heap {
    pub layout: vk::DescriptorSetLayout,
    pub set: vk::DescriptorSet,
    pool: vk::DescriptorPool,
    smooth: vk::Sampler,
    exact: vk::Sampler,
    tenants: Mutex<Vec<Option<(vk::ImageView, vk::ImageLayout)>>>,
    gpu: Arc<Gpu>,
}

impl Heap {
    pub fn new(gpu: &Arc<Gpu>) -> anyhow::Result<Self> {
        let bindings = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(KIND)
            .descriptor_count(SLOTS)
            .stage_flags(vk::ShaderStageFlags::FRAGMENT | vk::ShaderStageFlags::COMPUTE)];
        let flags = [vk::DescriptorBindingFlags::PARTIALLY_BOUND
            | vk::DescriptorBindingFlags::UPDATE_AFTER_BIND
            | vk::DescriptorBindingFlags::UPDATE_UNUSED_WHILE_PENDING];
        let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let layout = vk::DescriptorSetLayoutCreateInfo::default()
            .flags(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL)
            .bindings(&bindings)
            .push_next(&mut flags);
        let pool = vk::DescriptorPoolCreateInfo::default()
            .flags(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND)
            .max_sets(1)
            .pool_sizes(&[vk::DescriptorPoolSize { ty: KIND, descriptor_count: SLOTS }]);
        let smooth = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
            .max_lod(vk::LOD_CLAMP_NONE);

        // SAFETY: the device has descriptor indexing on, and the pool has room for the set.
        unsafe {
            let layout = gpu.device.create_descriptor_set_layout(&layout, None)?;
            let pool = gpu.device.create_descriptor_pool(&pool, None)?;
            let layouts = [layout];
            let request = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            Ok(Self {
                layout,
                set: gpu.device.allocate_descriptor_sets(&request)?[0],
                pool,
                smooth: gpu.device.create_sampler(&smooth, None)?,
                exact: gpu.device.create_sampler(&vk::SamplerCreateInfo::default(), None)?,
                tenants: Mutex::new(vec![None; SLOTS as usize]),
                gpu: gpu.clone(),
            })
        }
    }

    /// The slot of a texture that the pass has declared. One with mip levels is filtered, and any other is not.
    pub fn slot(&self, texture: RawTexture) -> framewright::Result<u32> {
        let tenant = Some((texture.view, texture.layout));
        let mut tenants = self.tenants();
        if let Some(slot) = tenants.iter().position(|other| *other == tenant) {
            return Ok(slot as u32);
        }
        let free = tenants.iter().position(Option::is_none);
        let slot = free.ok_or_else(|| Error::new(ErrorKind::Limit, "the descriptor heap is full"))?;
        tenants[slot] = tenant;

        let sampler = if texture.range.level_count > 1 { self.smooth } else { self.exact };
        let image = [vk::DescriptorImageInfo { sampler, image_view: texture.view, image_layout: texture.layout }];
        let write = vk::WriteDescriptorSet::default()
            .dst_set(self.set)
            .dst_array_element(slot as u32)
            .descriptor_type(KIND)
            .image_info(&image);
        // SAFETY: no frame in flight uses a free slot, and the lock keeps other threads from the set.
        unsafe { self.gpu.device.update_descriptor_sets(&[write], &[]) };
        Ok(slot as u32)
    }

    pub fn release(&self, view: vk::ImageView) {
        for tenant in self.tenants().iter_mut() {
            tenant.take_if(|(held, _)| *held == view);
        }
    }

    fn tenants(&self) -> MutexGuard<'_, Vec<Option<(vk::ImageView, vk::ImageLayout)>>> {
        self.tenants.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        // SAFETY: the renderer is dropped first, and waits for its frames.
        unsafe {
            self.gpu.device.destroy_descriptor_pool(self.pool, None);
            self.gpu.device.destroy_descriptor_set_layout(self.layout, None);
            self.gpu.device.destroy_sampler(self.smooth, None);
            self.gpu.device.destroy_sampler(self.exact, None);
        }
    }
}
