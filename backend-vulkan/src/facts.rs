//! What the device can do, as the planner wants it.

use ash::prelude::VkResult;
use ash::vk;
use framewright::backend::{DeviceFacts, FormatSupport, Sharing};
use framewright::{Format, TargetFormats, Usage};

use crate::format::{RAW_VIEWS, flags_where, format_to_vk, image_usage};
use crate::gpu::Gpu;
use crate::requirements::device_name;

pub(crate) fn facts(gpu: &Gpu) -> DeviceFacts {
    let properties = &gpu.properties;
    let mut facts = DeviceFacts::new(device_name(&properties.core), Sharing::Placed, |format| support(gpu, format));
    facts.driver.clone_from(&properties.driver);
    facts.is_software = gpu.is_software();
    facts.wireframe = gpu.features.fill_mode_non_solid == vk::TRUE;
    facts.timestamps = properties.timestamp_bits > 0;

    let (ours, theirs) = (&mut facts.limits, gpu.limits());
    ours.texture_size = (theirs.max_image_dimension2_d.min(theirs.max_image_dimension_cube))
        .min(theirs.max_framebuffer_width.min(theirs.max_framebuffer_height));
    ours.volume_size = theirs.max_image_dimension3_d;
    ours.layers = theirs.max_image_array_layers;
    ours.color_attachments = theirs.max_color_attachments.min(TargetFormats::MAX_COLORS as u32);
    let pushed = |most: u32| most.min(properties.push_descriptors);
    ours.sampled_textures =
        pushed(theirs.max_per_stage_descriptor_sampled_images.min(theirs.max_per_stage_descriptor_samplers));
    ours.storage_images = pushed(theirs.max_per_stage_descriptor_storage_images);
    ours.storage_buffers = pushed(theirs.max_per_stage_descriptor_storage_buffers);
    ours.uniform_buffers = pushed(theirs.max_per_stage_descriptor_uniform_buffers);
    ours.uniform_bytes = theirs.max_uniform_buffer_range.into();
    ours.storage_bytes = theirs.max_storage_buffer_range.into();
    ours.shared_bytes = theirs.max_compute_shared_memory_size;
    ours.group_invocations = theirs.max_compute_work_group_invocations;
    ours.group_size = theirs.max_compute_work_group_size;
    ours.group_count = theirs.max_compute_work_group_count;
    ours.heap_bytes = properties.allocation_bytes;
    facts
}

fn support(gpu: &Gpu, format: Format) -> FormatSupport {
    use vk::FormatFeatureFlags as Feature;
    // SAFETY: the device is this instance's.
    let properties = unsafe { gpu.instance.get_physical_device_format_properties(gpu.physical, format_to_vk(format)) };
    let has = |feature| properties.optimal_tiling_features.contains(feature);

    let mut support = FormatSupport::default();
    support.usage = flags_where([
        (has(Feature::SAMPLED_IMAGE), Usage::SAMPLED),
        (has(Feature::STORAGE_IMAGE), Usage::STORAGE),
        (has(Feature::COLOR_ATTACHMENT) || has(Feature::DEPTH_STENCIL_ATTACHMENT), Usage::ATTACHMENT),
        (has(Feature::TRANSFER_SRC), Usage::COPY_SOURCE),
        (has(Feature::TRANSFER_DST), Usage::COPY_DESTINATION),
    ]);
    if format.stored_as() != format {
        let info = vk::ImageCreateInfo::default()
            .flags(RAW_VIEWS)
            .image_type(vk::ImageType::TYPE_2D)
            .format(format_to_vk(format))
            .usage(image_usage(support.usage | Usage::STORAGE, format));
        support.usage.set(Usage::STORAGE, image_limits(gpu, &info).is_ok());
    }
    support.filters = has(Feature::SAMPLED_IMAGE_FILTER_LINEAR);
    support.blends = has(Feature::COLOR_ATTACHMENT_BLEND);
    support.blits = has(Feature::BLIT_SRC | Feature::BLIT_DST);
    if support.usage.contains(Usage::ATTACHMENT) {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format_to_vk(format))
            .usage(image_usage(support.usage - Usage::STORAGE, format));
        support.samples = image_limits(gpu, &info).map_or(0, |limits| limits.sample_counts.as_raw() as u8 & !1);
    }
    support
}

/// The limits on images of this format, type and usage.
pub(crate) fn image_limits(gpu: &Gpu, info: &vk::ImageCreateInfo<'_>) -> VkResult<vk::ImageFormatProperties> {
    let &vk::ImageCreateInfo { format, image_type, tiling, usage, flags, .. } = info;
    // SAFETY: the device is this instance's, and no caller leaves the usage empty.
    unsafe {
        gpu.instance.get_physical_device_image_format_properties(gpu.physical, format, image_type, tiling, usage, flags)
    }
}
