//! The engine's own device, and the renderer that is a guest on it.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::{ext, khr, vk};
use clap::ValueEnum;
use framewright::{Error, ErrorKind, Renderer};
use framewright_vulkan::{DeviceQueue, HostDevice, Requirements, Vulkan};

use crate::features::{Feature, Offer, Switches};
use crate::instance::Instance;

pub struct Gpu {
    pub entry: ash::Entry,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub queue: DeviceQueue,
    /// The main queue again, on a device that has no other.
    pub compute_queue: DeviceQueue,
    pub push_descriptors: khr::push_descriptor::Device,
    pub mesh_shaders: ext::mesh_shader::Device,
    pub structures: khr::acceleration_structure::Device,
    features: Vec<Feature>,
    pub instance: Instance,
}

impl Gpu {
    /// Starts the best device with all the features that it has, but for `unwanted`, and says what it leaves out.
    ///
    /// # Safety
    /// The renderer is dropped before the last clone of the `Gpu`.
    pub unsafe fn start(
        instance: Instance,
        unwanted: &[Feature],
        presents: bool,
    ) -> Result<(Arc<Self>, Renderer<Vulkan>)> {
        let (physical, families) = choose_device(&instance)?;
        // SAFETY: the device is the instance's, and meets the requirements.
        let offer = unsafe { Offer::of(&instance, physical) }?;
        let features = choose_features(&offer, unwanted);

        let mut needs = framewright_vulkan::requirements();
        let mut switches = Switches { core: needs.features, v12: needs.features_12, ..Switches::default() };
        let mut extensions = needs.extensions.to_vec();
        extensions.extend(presents.then_some(khr::swapchain::NAME));
        for &feature in &features {
            extensions.extend(feature.extensions());
            for (_, switch) in switches.of(feature) {
                *switch = vk::TRUE;
            }
        }
        let extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let queue_in =
            |family| vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0]);
        let queues: Vec<_> = [families.main].into_iter().chain(families.compute).map(queue_in).collect();
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&switches.core)
            .push_next(&mut switches.v12)
            .push_next(&mut needs.features_13);
        if features.contains(&Feature::Grass) {
            info = info.push_next(&mut switches.mesh);
        }
        if features.contains(&Feature::Shadows) {
            info = info.push_next(&mut switches.structures).push_next(&mut switches.queries);
        }
        if families.compute.is_none() {
            eprintln!("the device has no compute queue, so async passes are separate batches on its main queue");
        }

        // SAFETY: the description asks only for what is offered, and the caller keeps the device for the renderer.
        unsafe {
            let device = instance.create_device(physical, &info, None)?;
            let first_queue = |family| DeviceQueue { raw: device.get_device_queue(family, 0), family };
            let queue = first_queue(families.main);
            let compute_queue = families.compute.map_or(queue, first_queue);
            let host = HostDevice::new(&instance, physical, &device, queue)
                .created_with(&info)
                .compute_queue(compute_queue)
                .debug_utils(true);
            let gpu = Arc::new(Self {
                push_descriptors: khr::push_descriptor::Device::new(&instance, &device),
                mesh_shaders: ext::mesh_shader::Device::new(&instance, &device),
                structures: khr::acceleration_structure::Device::new(&instance, &device),
                entry: instance.entry.clone(),
                physical,
                device,
                queue,
                compute_queue,
                features,
                instance,
            });
            let renderer = Vulkan::borrow(host)?;
            Ok((gpu, renderer))
        }
    }

    pub fn wait_idle(&self) {
        // SAFETY: the engine has one thread. The wait fails only if the device is lost, and then nothing runs.
        let _ = unsafe { self.device.device_wait_idle() };
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: the renderer is gone, and all else that uses the device holds an `Arc` of it.
        unsafe { self.device.destroy_device(None) };
    }
}

/// A driver's failure, as the error that a native pass can fail its frame with.
pub fn driver_error(code: vk::Result) -> Error {
    Error::new(ErrorKind::Driver, code.to_string())
}

struct Families {
    main: u32,
    compute: Option<u32>,
}

fn choose_device(instance: &ash::Instance) -> Result<(vk::PhysicalDevice, Families)> {
    // SAFETY: the devices are the instance's, which has the version that is required.
    unsafe {
        let with_families = |physical| {
            Requirements::check(instance, physical).ok()?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let find = |flags| (0..).zip(&families).find(|(_, one)| one.queue_flags & both == flags).map(|(at, _)| at);
            Some((physical, Families { main: find(both)?, compute: find(vk::QueueFlags::COMPUTE) }))
        };
        let rank = |physical| match instance.get_physical_device_properties(physical).device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => 0,
            vk::PhysicalDeviceType::CPU => 2,
            _ => 1,
        };
        let suitable = instance.enumerate_physical_devices()?.into_iter().filter_map(with_families);
        suitable.min_by_key(|&(physical, _)| rank(physical)).context("no suitable Vulkan 1.3 device")
    }
}

fn choose_features(offer: &Offer, unwanted: &[Feature]) -> Vec<Feature> {
    let mut chosen = Vec::new();
    for &feature in Feature::value_variants() {
        match offer.lack(feature) {
            Some(lack) => eprintln!("left out {}: the device lacks {lack}", feature.name()),
            None if unwanted.contains(&feature) => eprintln!("left out {}, as asked", feature.name()),
            None => chosen.push(feature),
        }
    }
    chosen
}
