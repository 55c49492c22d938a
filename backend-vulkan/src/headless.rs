//! Choosing and starting a device of our own.

use std::ffi::CStr;
use std::sync::Arc;

use ash::{ext, vk};
use framewright::backend::{Timeout, with_drivers_locked};
use framewright::{Error, ErrorKind, Renderer, Result};

use crate::backend::Vulkan;
use crate::error::During;
use crate::gpu::{DeviceQueue, OwnDevice};
use crate::guest::HostDevice;
use crate::instance::{Instance, load_entry, no_driver};
use crate::requirements::{Requirements, device_name, has_extension, requirements};
use crate::settings::Settings;

impl Vulkan {
    /// Starts a device of its own, with no display.
    pub fn headless(settings: &Settings) -> Result<Renderer<Self>> {
        // SAFETY: the entry is the system's loader.
        with_drivers_locked(|| unsafe { Self::headless_with(load_entry()?, settings) })
    }

    /// As [`headless`](Self::headless), through another loader or straight through a driver.
    ///
    /// # Safety
    /// `entry` leads to an implementation that keeps to the Vulkan specification, and that outlives the renderer.
    pub unsafe fn headless_with(entry: ash::Entry, settings: &Settings) -> Result<Renderer<Self>> {
        with_drivers_locked(|| start(Arc::new(Instance::new(entry, settings, &[])?), settings, &[], &|_, _| true))
    }
}

/// Whether a device's queue family can show pictures where they are wanted.
type Presents<'a> = &'a dyn Fn(vk::PhysicalDevice, u32) -> bool;

/// A queue that is yet to be created.
#[derive(Clone, Copy)]
struct QueuePlace {
    family: u32,
    index: u32,
}

struct Choice {
    physical: vk::PhysicalDevice,
    main: QueuePlace,
    compute: Option<QueuePlace>,
}

/// The caller has locked the drivers.
pub(crate) fn start(
    instance: Arc<Instance>,
    settings: &Settings,
    more_extensions: &[&CStr],
    presents: Presents<'_>,
) -> Result<Renderer<Vulkan>> {
    let Choice { physical, main, compute } = choose(&instance.raw, settings, presents)?;

    let mut borders = vk::PhysicalDeviceCustomBorderColorFeaturesEXT::default();
    let mut swizzles = vk::PhysicalDeviceBorderColorSwizzleFeaturesEXT::default();
    let mut robustness = vk::PhysicalDeviceRobustness2FeaturesEXT::default();
    let mut offered = vk::PhysicalDeviceFeatures2::default();
    // SAFETY: the device is this instance's.
    let extensions = unsafe { instance.raw.enumerate_device_extension_properties(physical) };
    let extensions = extensions.during("list a device's extensions")?;
    if has_extension(&extensions, ext::custom_border_color::NAME) {
        offered = offered.push_next(&mut borders);
    }
    if has_extension(&extensions, ext::border_color_swizzle::NAME) {
        offered = offered.push_next(&mut swizzles);
    }
    if has_extension(&extensions, ext::robustness2::NAME) {
        offered = offered.push_next(&mut robustness);
    }
    // SAFETY: as above, and the device knows each structure.
    unsafe { instance.raw.get_physical_device_features2(physical, &mut offered) };
    let mut needs = requirements().with_optional(&offered.features);
    let has_borders = borders.custom_border_colors & borders.custom_border_color_without_format == vk::TRUE;
    let has_swizzles = has_borders && swizzles.border_color_swizzle == vk::TRUE;
    let has_bounds = robustness.robust_buffer_access2 == vk::TRUE;
    let has_nulls = robustness.null_descriptor == vk::TRUE;

    let family_of = |place: QueuePlace| {
        let priorities = &[1.0; 2][..=place.index as usize];
        vk::DeviceQueueCreateInfo::default().queue_family_index(place.family).queue_priorities(priorities)
    };
    let mut families: Vec<_> = compute.into_iter().chain([main]).map(family_of).collect();
    families.dedup_by_key(|family| family.queue_family_index);
    let mut extensions: Vec<_> = needs.extensions.iter().chain(more_extensions).map(|name| name.as_ptr()).collect();
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&families)
        .enabled_features(&needs.features)
        .push_next(&mut needs.features_12)
        .push_next(&mut needs.features_13);
    if has_borders {
        extensions.push(ext::custom_border_color::NAME.as_ptr());
        info = info.push_next(&mut borders);
    }
    let mut swizzle = vk::PhysicalDeviceBorderColorSwizzleFeaturesEXT::default().border_color_swizzle(true);
    if has_swizzles {
        extensions.push(ext::border_color_swizzle::NAME.as_ptr());
        info = info.push_next(&mut swizzle);
    }
    // Only `robustBufferAccess2` makes it defined for an indirect draw to read past its indices.
    let mut bounds = vk::PhysicalDeviceRobustness2FeaturesEXT::default()
        .robust_buffer_access2(has_bounds)
        .null_descriptor(has_nulls);
    if has_bounds || has_nulls {
        extensions.push(ext::robustness2::NAME.as_ptr());
        info = info.push_next(&mut bounds);
    }
    // SAFETY: the device offers these queues, features and extensions.
    let device = unsafe { instance.raw.create_device(physical, &info.enabled_extension_names(&extensions), None) };
    let device = device.during("start the device")?;

    let queue_at = |place: QueuePlace| {
        // SAFETY: the device was created with this queue.
        DeviceQueue { raw: unsafe { device.get_device_queue(place.family, place.index) }, family: place.family }
    };
    let main = queue_at(main);
    let compute = compute.map(queue_at);
    // SAFETY: the device is this instance's.
    let kind = unsafe { instance.raw.get_physical_device_properties(physical) }.device_type;
    let timeout = Timeout::new(settings.timeout, kind == vk::PhysicalDeviceType::CPU);
    let queues = compute.into_iter().chain([main]).map(|queue| queue.raw).collect();
    let own = OwnDevice { raw: device, queues, timeout, instance };

    let mut host = HostDevice::new(&own.instance.raw, physical, &own.raw, main)
        .features(needs.features)
        .debug_utils(settings.labels && own.instance.has_debug_utils)
        .custom_border_colors(has_borders)
        .border_color_swizzle(has_swizzles)
        .null_descriptors(has_nulls)
        .frames_in_flight(settings.frames_in_flight)
        .timeout(timeout.duration());
    if let Some(queue) = compute.or(settings.split_queue.then_some(main)) {
        host = host.compute_queue(queue);
    }
    // SAFETY: the device was created just as `host` says, and `own` keeps it alive.
    unsafe { host.start(Some(own)) }
}

fn choose(instance: &ash::Instance, settings: &Settings, presents: Presents<'_>) -> Result<Choice> {
    // SAFETY: the instance is alive.
    let devices = match unsafe { instance.enumerate_physical_devices() } {
        // The loader's answer when each of its drivers is for a GPU that is not there.
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
        devices => devices.during("list its devices")?,
    };
    if devices.is_empty() {
        return Err(no_driver("Vulkan found no device"));
    }
    // SAFETY: each device is this instance's.
    let describe = |&device| unsafe { instance.get_physical_device_properties(device) };
    let properties: Vec<_> = devices.iter().map(describe).collect();
    let names: Vec<_> = properties.iter().map(device_name).collect();

    let is_wanted = |&index: &usize| settings.device.as_ref().is_none_or(|choice| choice.matches(index, &names[index]));
    let mut candidates: Vec<_> = (0..devices.len()).filter(is_wanted).collect();
    if let Some(choice) = &settings.device
        && candidates.is_empty()
    {
        return Err(choice.refusal("Vulkan", &names));
    }
    candidates.sort_by_key(|&index| match properties[index].device_type {
        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
        vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
        vk::PhysicalDeviceType::CPU => 3,
        _ => 2,
    });
    let mut reasons = Vec::new();
    for index in candidates {
        match examine(instance, devices[index], &names[index], presents) {
            Err(error) if error.kind() == ErrorKind::Unsupported => reasons.push(error.to_string()),
            outcome => return outcome,
        }
    }
    Err(no_driver(reasons.join("; ")))
}

fn examine(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    name: &str,
    presents: Presents<'_>,
) -> Result<Choice> {
    use vk::QueueFlags as Flags;
    // SAFETY: the device is this instance's, which is for Vulkan 1.3.
    let families = unsafe {
        Requirements::check(instance, physical)?;
        instance.get_physical_device_queue_family_properties(physical)
    };
    let both = Flags::GRAPHICS | Flags::COMPUTE;
    let able_to = |flags| (0..).zip(&families).filter(move |(_, family)| family.queue_flags & both == flags);
    let (family, main) = able_to(both)
        .find(|&(family, _)| presents(physical, family))
        .ok_or_else(|| Error::new(ErrorKind::Unsupported, format!("{name} has no queue that can draw here")))?;
    let apart = able_to(Flags::COMPUTE).next().map(|(family, _)| QueuePlace { family, index: 0 });
    let beside = (main.queue_count > 1).then_some(QueuePlace { family, index: 1 });
    Ok(Choice { physical, main: QueuePlace { family, index: 0 }, compute: apart.or(beside) })
}
