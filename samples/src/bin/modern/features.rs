//! The parts of the frame that a device may lack, and what each needs.

use std::ffi::CStr;

use ash::{ext, khr, vk};
use clap::ValueEnum;

/// A part of the frame that can be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Feature {
    /// Culling on the GPU, into a draw whose count is in a buffer.
    Culling,
    /// Compressed textures in a descriptor heap.
    Textures,
    /// Grass from task and mesh shaders.
    Grass,
    /// Shadows from ray queries.
    Shadows,
}

impl Feature {
    pub fn name(self) -> &'static str {
        match self {
            Self::Culling => "GPU culling",
            Self::Textures => "bindless BC textures",
            Self::Grass => "mesh-shader grass",
            Self::Shadows => "ray-queried shadows",
        }
    }

    pub fn extensions(self) -> &'static [&'static CStr] {
        match self {
            Self::Culling | Self::Textures => &[],
            Self::Grass => &[ext::mesh_shader::NAME],
            Self::Shadows => {
                &[khr::acceleration_structure::NAME, khr::deferred_host_operations::NAME, khr::ray_query::NAME]
            }
        }
    }
}

/// Vulkan's feature structures: either what a device offers, or what it is created with.
#[derive(Clone, Copy, Default)]
pub struct Switches {
    pub core: vk::PhysicalDeviceFeatures,
    pub v12: vk::PhysicalDeviceVulkan12Features<'static>,
    pub mesh: vk::PhysicalDeviceMeshShaderFeaturesEXT<'static>,
    pub structures: vk::PhysicalDeviceAccelerationStructureFeaturesKHR<'static>,
    pub queries: vk::PhysicalDeviceRayQueryFeaturesKHR<'static>,
}

impl Switches {
    /// The switches that `feature` needs, with their names.
    pub fn of(&mut self, feature: Feature) -> Vec<(&'static str, &mut vk::Bool32)> {
        macro_rules! named {
            ($($group:ident.$switch:ident),+) => { vec![$((stringify!($switch), &mut self.$group.$switch)),+] };
        }
        macro_rules! with_heap {
            ($($group:ident.$switch:ident),+) => {
                named!(
                    v12.runtime_descriptor_array,
                    v12.descriptor_binding_partially_bound,
                    v12.descriptor_binding_sampled_image_update_after_bind,
                    v12.descriptor_binding_update_unused_while_pending,
                    core.shader_sampled_image_array_dynamic_indexing,
                    $($group.$switch),+
                )
            };
        }
        match feature {
            Feature::Culling => {
                named!(v12.draw_indirect_count, core.multi_draw_indirect, core.draw_indirect_first_instance)
            }
            Feature::Textures => {
                with_heap!(v12.shader_sampled_image_array_non_uniform_indexing, core.texture_compression_bc)
            }
            Feature::Grass => named!(mesh.task_shader, mesh.mesh_shader),
            Feature::Shadows => {
                with_heap!(v12.buffer_device_address, structures.acceleration_structure, queries.ray_query)
            }
        }
    }
}

/// What a physical device has.
pub struct Offer {
    extensions: Vec<vk::ExtensionProperties>,
    switches: Switches,
}

impl Offer {
    /// # Safety
    /// `physical` belongs to `instance`, and has Vulkan 1.3.
    pub unsafe fn of(instance: &ash::Instance, physical: vk::PhysicalDevice) -> ash::prelude::VkResult<Self> {
        // SAFETY: the caller vouches for the handles.
        let extensions = unsafe { instance.enumerate_device_extension_properties(physical) }?;
        let mut offer = Self { extensions, switches: Switches::default() };
        let mut switches = Switches::default();
        let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut switches.v12);
        if offer.missing_extension(Feature::Grass).is_none() {
            all = all.push_next(&mut switches.mesh);
        }
        if offer.missing_extension(Feature::Shadows).is_none() {
            all = all.push_next(&mut switches.structures).push_next(&mut switches.queries);
        }
        // SAFETY: as above, and the device knows each structure.
        unsafe { instance.get_physical_device_features2(physical, &mut all) };
        switches.core = all.features;
        offer.switches = switches;
        Ok(offer)
    }

    /// The first thing that `feature` needs and the device lacks.
    pub fn lack(&self, feature: Feature) -> Option<&'static str> {
        let mut switches = self.switches;
        let switch = switches.of(feature).into_iter().find(|(_, is_on)| **is_on == vk::FALSE);
        self.missing_extension(feature).or(switch.map(|(name, _)| name))
    }

    fn missing_extension(&self, feature: Feature) -> Option<&'static str> {
        let is_offered = |name: &CStr| self.extensions.iter().any(|one| one.extension_name_as_c_str() == Ok(name));
        feature.extensions().iter().find(|name| !is_offered(name)).and_then(|name| name.to_str().ok())
    }
}
