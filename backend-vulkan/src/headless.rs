//! Choosing and starting a device of our own.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk;
use framewright::backend::{Timeout, with_drivers_locked};
use framewright::{Error, ErrorKind, Renderer, Result};

use crate::abilities::Chosen;
use crate::backend::Vulkan;
use crate::error::During;
use crate::gpu::{DeviceQueue, OwnDevice};
use crate::guest::HostDevice;
use crate::instance::{Instance, load_entry, no_driver};
use crate::requirements::{Requirements, device_name, requirements};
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

    // SAFETY: the device is this instance's, and has Vulkan 1.3.
    let (mut needs, mut chosen) = unsafe {
        let extensions = instance.raw.enumerate_device_extension_properties(physical);
        let extensions = extensions.during("list a device's extensions")?;
        let mut offered = vk::PhysicalDeviceFeatures2::default();
        instance.raw.get_physical_device_features2(physical, &mut offered);
        let mut needs = requirements().with_optional(&offered.features);
        needs.features.tessellation_shader = offered.features.tessellation_shader;
        (needs, Chosen::new(&instance.raw, physical, &extensions, settings.native_abilities))
    };
    needs.features_12.buffer_device_address = chosen.has_addresses.into();
    needs.features_12.draw_indirect_count = chosen.has_indirect_count.into();
    needs.features_12.shader_output_layer = chosen.has_layer_output.into();
    needs.features_12.shader_output_viewport_index = chosen.has_layer_output.into();

    let family_of = |place: QueuePlace| {
        let priorities = &[1.0; 2][..=place.index as usize];
        vk::DeviceQueueCreateInfo::default().queue_family_index(place.family).queue_priorities(priorities)
    };
    let mut families: Vec<_> = compute.into_iter().chain([main]).map(family_of).collect();
    families.dedup_by_key(|family| family.queue_family_index);
    let extensions = needs.extensions.iter().chain(more_extensions).chain(&chosen.extensions);
    let extensions: Vec<_> = extensions.map(|name| name.as_ptr()).collect();
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&families)
        .enabled_extension_names(&extensions)
        .enabled_features(&needs.features)
        .push_next(&mut needs.features_12)
        .push_next(&mut needs.features_13);
    let info = chosen.chain(info);
    // SAFETY: the device offers these queues, features and extensions.
    let device = unsafe { instance.raw.create_device(physical, &info, None) };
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

    // SAFETY: the device has just accepted the description.
    let mut host = unsafe { HostDevice::new(&own.instance.raw, physical, &own.raw, main).created_with(&info) }
        .debug_utils(settings.labels && own.instance.has_debug_utils)
        .frames_in_flight(settings.frames_in_flight)
        .timeout(timeout.duration());
    if let Some(saved) = &settings.saved_pipelines {
        host = host.saved_pipelines(saved);
    }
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
