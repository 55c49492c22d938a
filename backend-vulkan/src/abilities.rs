//! The optional features and extensions, and the abilities that follow from them.

use std::ffi::CStr;

use ash::{ext, khr, vk};
use framewright::Abilities;

use crate::format::flags_where;
use crate::gpu::Extensions;
use crate::requirements::has_extension;

/// What a device was created with.
pub(crate) struct Enabled {
    pub features: vk::PhysicalDeviceFeatures,
    pub extensions: Extensions,
    /// Without those that follow from `features`.
    pub abilities: Abilities,
}

/// Those that every device has, or that the features of Vulkan 1.0 bring.
pub(crate) fn basic_abilities(features: &vk::PhysicalDeviceFeatures) -> Abilities {
    let always = Abilities::FORMAT_VIEWS | Abilities::LAYERED | Abilities::VOLUME_SLICES | Abilities::INDEPENDENT_BLEND;
    always
        | flags_where([
            (features.image_cube_array == vk::TRUE, Abilities::CUBE_ARRAYS),
            (features.tessellation_shader == vk::TRUE, Abilities::TESSELLATION),
            (features.geometry_shader == vk::TRUE, Abilities::GEOMETRY_SHADERS),
        ])
}

/// A copy of the structure of type `T` in a device's description, or else one with every feature off.
///
/// # Safety
/// `info` is valid.
unsafe fn chained<T: vk::TaggedStructure + Copy + Default>(info: &vk::DeviceCreateInfo<'_>) -> T {
    let mut next = info.p_next.cast::<vk::BaseInStructure<'_>>();
    // SAFETY: each link is null, or a structure whose first member gives its type.
    unsafe {
        while !next.is_null() && (*next).s_type != T::STRUCTURE_TYPE {
            next = (*next).p_next;
        }
        next.cast::<T>().as_ref().copied().unwrap_or_default()
    }
}

impl Enabled {
    /// # Safety
    /// `info` is valid.
    pub unsafe fn of(info: &vk::DeviceCreateInfo<'_>) -> Self {
        macro_rules! is_on {
            ($($structure:ident.$feature:ident)|+) => {
                // SAFETY: the caller's promise is the same.
                $(unsafe { chained::<vk::$structure<'_>>(info) }.$feature == vk::TRUE)||+
            };
        }
        let has = |wanted: &CStr| {
            // SAFETY: a valid description has this many names, each of which ends in a zero.
            let name = |index| unsafe { CStr::from_ptr(*info.pp_enabled_extension_names.add(index)) };
            (0..info.enabled_extension_count as usize).any(|index| name(index) == wanted)
        };
        // SAFETY: the pointer is null or valid, as is the chain.
        let features = unsafe {
            let plain = info.p_enabled_features.as_ref().copied();
            plain.unwrap_or_else(|| chained::<vk::PhysicalDeviceFeatures2<'_>>(info).features)
        };
        let extensions = Extensions {
            custom_border_colors: is_on!(PhysicalDeviceCustomBorderColorFeaturesEXT.custom_border_colors)
                && is_on!(PhysicalDeviceCustomBorderColorFeaturesEXT.custom_border_color_without_format),
            border_color_swizzle: is_on!(PhysicalDeviceBorderColorSwizzleFeaturesEXT.border_color_swizzle),
            null_descriptors: is_on!(PhysicalDeviceRobustness2FeaturesEXT.null_descriptor),
        };

        // One command must take all of a list's draws, or each would be draw 0.
        let has_lists = features.multi_draw_indirect == vk::TRUE;
        let has_parameters = is_on!(
            PhysicalDeviceVulkan11Features.shader_draw_parameters
                | PhysicalDeviceShaderDrawParametersFeatures.shader_draw_parameters
        );
        let has_addresses = is_on!(
            PhysicalDeviceVulkan12Features.buffer_device_address
                | PhysicalDeviceBufferDeviceAddressFeatures.buffer_device_address
        );
        let has_structures =
            has_addresses && is_on!(PhysicalDeviceAccelerationStructureFeaturesKHR.acceleration_structure);
        let abilities = flags_where([
            (
                is_on!(PhysicalDeviceVulkan11Features.multiview | PhysicalDeviceMultiviewFeatures.multiview),
                Abilities::MULTIVIEW,
            ),
            (has(ext::shader_viewport_index_layer::NAME), Abilities::LAYER_OUTPUT),
            (has_lists && is_on!(PhysicalDeviceVulkan12Features.draw_indirect_count), Abilities::INDIRECT_COUNT),
            (
                has_lists && has_parameters && features.draw_indirect_first_instance == vk::TRUE,
                Abilities::DRAW_PARAMETERS,
            ),
            (has_addresses, Abilities::ADDRESSES),
            (is_on!(PhysicalDeviceMeshShaderFeaturesEXT.task_shader), Abilities::TASK_SHADERS),
            (is_on!(PhysicalDeviceMeshShaderFeaturesEXT.mesh_shader), Abilities::MESH_SHADERS),
            (has_structures, Abilities::ACCELERATION_STRUCTURES),
            (has_structures && is_on!(PhysicalDeviceRayQueryFeaturesKHR.ray_query), Abilities::RAY_QUERIES),
            (
                has_structures && is_on!(PhysicalDeviceRayTracingPipelineFeaturesKHR.ray_tracing_pipeline),
                Abilities::RAY_TRACING,
            ),
            (is_on!(PhysicalDeviceConditionalRenderingFeaturesEXT.conditional_rendering), Abilities::CONDITIONS),
            (
                is_on!(PhysicalDeviceFragmentShadingRateFeaturesKHR.attachment_fragment_shading_rate),
                Abilities::SHADING_RATE,
            ),
        ]);
        Self { features, extensions, abilities }
    }
}

/// The optional features of a device that we start.
#[derive(Default)]
pub(crate) struct Chosen {
    pub extensions: Vec<&'static CStr>,
    pub has_addresses: bool,
    pub has_indirect_count: bool,
    pub has_layer_output: bool,
    v11: vk::PhysicalDeviceVulkan11Features<'static>,
    borders: Option<vk::PhysicalDeviceCustomBorderColorFeaturesEXT<'static>>,
    swizzles: Option<vk::PhysicalDeviceBorderColorSwizzleFeaturesEXT<'static>>,
    bounds: Option<vk::PhysicalDeviceRobustness2FeaturesEXT<'static>>,
    mesh: Option<vk::PhysicalDeviceMeshShaderFeaturesEXT<'static>>,
    structures: Option<vk::PhysicalDeviceAccelerationStructureFeaturesKHR<'static>>,
    queries: Option<vk::PhysicalDeviceRayQueryFeaturesKHR<'static>>,
    tracing: Option<vk::PhysicalDeviceRayTracingPipelineFeaturesKHR<'static>>,
    conditions: Option<vk::PhysicalDeviceConditionalRenderingFeaturesEXT<'static>>,
    rates: Option<vk::PhysicalDeviceFragmentShadingRateFeaturesKHR<'static>>,
}

impl Chosen {
    /// All that portable passes can use and, if `is_for_native`, all that native ones can declare.
    ///
    /// # Safety
    /// `physical` belongs to `instance`, has Vulkan 1.3, and offers `offered`.
    pub unsafe fn new(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        offered: &[vk::ExtensionProperties],
        is_for_native: bool,
    ) -> Self {
        let mut chosen = Self::default();
        /// The structure with those of these features that the device has, unless that is none.
        macro_rules! take {
            ($structure:ident: $($feature:ident),+) => {{
                let mut has = vk::$structure::default();
                let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut has);
                // SAFETY: the caller vouches for the handles, and the device knows the structure.
                unsafe { instance.get_physical_device_features2(physical, &mut all) };
                let taken = vk::$structure { $($feature: has.$feature,)+ ..Default::default() };
                Some(taken).filter(|taken| [$(taken.$feature),+].contains(&vk::TRUE))
            }};
            ($field:ident = $name:expr, $($wanted:tt)+) => {
                if has_extension(offered, $name) {
                    chosen.$field = take!($($wanted)+);
                    chosen.extensions.extend(chosen.$field.map(|_| $name));
                }
            };
        }
        chosen.v11 = take!(PhysicalDeviceVulkan11Features: multiview, shader_draw_parameters).unwrap_or_default();
        chosen.has_indirect_count = take!(PhysicalDeviceVulkan12Features: draw_indirect_count).is_some();
        take!(borders = ext::custom_border_color::NAME, PhysicalDeviceCustomBorderColorFeaturesEXT: custom_border_colors, custom_border_color_without_format);
        if chosen.borders.is_some() {
            take!(swizzles = ext::border_color_swizzle::NAME, PhysicalDeviceBorderColorSwizzleFeaturesEXT: border_color_swizzle);
        }
        // Only `robustBufferAccess2` makes it defined for an indirect draw to read past its indices.
        take!(bounds = ext::robustness2::NAME, PhysicalDeviceRobustness2FeaturesEXT: robust_buffer_access2, null_descriptor);
        // The extension may be on only together with both of the features that took its place.
        let layers = ext::shader_viewport_index_layer::NAME;
        chosen.has_layer_output = has_extension(offered, layers)
            && take!(PhysicalDeviceVulkan12Features: shader_output_layer).is_some()
            && take!(PhysicalDeviceVulkan12Features: shader_output_viewport_index).is_some();
        chosen.extensions.extend(chosen.has_layer_output.then_some(layers));
        if !is_for_native {
            return chosen;
        }

        chosen.has_addresses = take!(PhysicalDeviceVulkan12Features: buffer_device_address).is_some();
        take!(mesh = ext::mesh_shader::NAME, PhysicalDeviceMeshShaderFeaturesEXT: task_shader, mesh_shader);
        take!(conditions = ext::conditional_rendering::NAME, PhysicalDeviceConditionalRenderingFeaturesEXT: conditional_rendering);
        take!(rates = khr::fragment_shading_rate::NAME, PhysicalDeviceFragmentShadingRateFeaturesKHR: attachment_fragment_shading_rate);
        take!(structures = khr::acceleration_structure::NAME, PhysicalDeviceAccelerationStructureFeaturesKHR: acceleration_structure);
        if chosen.structures.is_some() {
            chosen.extensions.push(khr::deferred_host_operations::NAME);
            take!(queries = khr::ray_query::NAME, PhysicalDeviceRayQueryFeaturesKHR: ray_query);
            take!(tracing = khr::ray_tracing_pipeline::NAME, PhysicalDeviceRayTracingPipelineFeaturesKHR: ray_tracing_pipeline);
        }
        chosen
    }

    /// Adds the structures to a device's description.
    pub fn chain<'a>(&'a mut self, info: vk::DeviceCreateInfo<'a>) -> vk::DeviceCreateInfo<'a> {
        let mut info = info.push_next(&mut self.v11);
        macro_rules! push {
            ($($field:ident),+) => {$(
                if let Some(structure) = &mut self.$field {
                    info = info.push_next(structure);
                }
            )+};
        }
        push!(borders, swizzles, bounds, mesh, structures, queries, tracing, conditions, rates);
        info
    }
}
