//! Validation messages, and names for debuggers.

use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;
use smallvec::SmallVec;

/// The warnings and errors of the validation layer.
///
/// A clone outlives the renderer, so it also gets what is reported while the device is destroyed.
#[derive(Clone, Debug, Default)]
pub struct Messages(Arc<Mutex<Vec<String>>>);

impl Messages {
    /// Bounds the memory of a program that never looks.
    const MOST_KEPT: usize = 1000;

    /// Takes the messages that have come since the last call.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Describes a messenger, which must not outlive `self`.
    pub(crate) fn messenger_info(&self) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
        use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
        // The loader's remarks on other vendors' drivers are of the general type.
        vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(receive))
            .user_data(Arc::as_ptr(&self.0).cast_mut().cast())
    }
}

unsafe extern "system" fn receive(
    _severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _types: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer from `messenger_info`, whose `Messages` is still alive.
    let (id, text, messages) = unsafe {
        ((*data).message_id_name_as_c_str(), (*data).message_as_c_str(), &*messages.cast::<Mutex<Vec<String>>>())
    };
    let mut messages = messages.lock().unwrap_or_else(PoisonError::into_inner);
    let [id, text] = [id, text].map(|part| part.unwrap_or_default().to_string_lossy());
    // NVIDIA's driver provokes this while a device is made. We ask for no video function.
    let is_drivers_own = id == "WARNING-vkGetDeviceProcAddr-device" && text.contains("vkGetPhysicalDeviceVideo");
    if messages.len() < Messages::MOST_KEPT && !is_drivers_own {
        messages.push(format!("{id}: {text}"));
    }
    vk::FALSE
}

/// Lends `name` as a C string, without allocating. A very long name is cut short.
pub(crate) fn with_c_name<T>(name: &str, call: impl FnOnce(&CStr) -> T) -> T {
    const CAPACITY: usize = 256;
    let mut bytes = SmallVec::<[u8; CAPACITY]>::from_slice(&name.as_bytes()[..name.floor_char_boundary(CAPACITY - 1)]);
    bytes.push(0);
    call(CStr::from_bytes_until_nul(&bytes).unwrap_or_default())
}
