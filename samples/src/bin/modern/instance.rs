//! The engine's own instance, with the validation layer if it is asked for.

use std::ffi::{CStr, c_char, c_void};
use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use ash::{ext, vk};

const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

static MESSAGES: AtomicUsize = AtomicUsize::new(0);

/// How many warnings and errors the validation layer has printed.
pub fn validation_messages() -> usize {
    MESSAGES.load(Ordering::Relaxed)
}

pub struct Instance {
    pub entry: ash::Entry,
    raw: ash::Instance,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
}

impl Instance {
    pub fn new(validates: bool, window_extensions: &[*const c_char]) -> Result<Self> {
        let application = vk::ApplicationInfo::default().api_version(framewright_vulkan::requirements().api_version);
        let mut extensions = [window_extensions, &[ext::debug_utils::NAME.as_ptr()]].concat();
        let layers = [LAYER.as_ptr()];
        let mut checks = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        if validates {
            extensions.push(ext::validation_features::NAME.as_ptr());
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        let listener = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(
                vk::DebugUtilsMessageSeverityFlagsEXT::WARNING | vk::DebugUtilsMessageSeverityFlagsEXT::ERROR,
            )
            .message_type(
                vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION | vk::DebugUtilsMessageTypeFlagsEXT::PERFORMANCE,
            )
            .pfn_user_callback(Some(print_message));

        // SAFETY: all that the descriptions point to is alive, and the entry is kept for as long as the instance.
        unsafe {
            let entry = ash::Entry::load().context("no Vulkan loader")?;
            let raw = entry.create_instance(&info.enabled_extension_names(&extensions), None);
            let mut instance = Self { raw: raw.context("cannot start Vulkan")?, entry, messenger: None };
            if validates {
                instance.messenger = Some(instance.debug_utils().create_debug_utils_messenger(&listener, None)?);
            }
            Ok(instance)
        }
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Deref for Instance {
    type Target = ash::Instance;

    fn deref(&self) -> &ash::Instance {
        &self.raw
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device owns the instance, and is destroyed first.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

unsafe extern "system" fn print_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes data that is valid during the call.
    let parts = unsafe { [(*data).message_id_name_as_c_str(), (*data).message_as_c_str()] };
    let [id, text] = parts.map(|part| part.unwrap_or_default().to_string_lossy());
    // With NVIDIA's driver the layer warns of a lookup of a video function, which the sample never makes.
    if id != "WARNING-vkGetDeviceProcAddr-device" || !text.contains("vkGetPhysicalDeviceVideo") {
        eprintln!("validation: {id}: {text}");
        MESSAGES.fetch_add(1, Ordering::Relaxed);
    }
    vk::FALSE
}
