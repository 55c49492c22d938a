//! Validation messages, and names for debuggers.

use std::ffi::{CStr, c_void};
use std::sync::Arc;

use ash::vk;
use framewright::backend::Messages;
use smallvec::SmallVec;

/// Describes a messenger, which must not outlive `messages`.
pub(crate) fn messenger_info(messages: &Arc<Messages>) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
    // The loader's remarks on other vendors' drivers are of the general type.
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(receive))
        .user_data(Arc::as_ptr(messages).cast_mut().cast())
}

unsafe extern "system" fn receive(
    _severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _types: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer from `messenger_info`, whose `Messages` is still alive.
    let (id, text, messages) =
        unsafe { ((*data).message_id_name_as_c_str(), (*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    let [id, text] = [id, text].map(|part| part.unwrap_or_default().to_string_lossy());
    // NVIDIA's driver provokes this while a device is made. We ask for no video function.
    let is_drivers_own = id == "WARNING-vkGetDeviceProcAddr-device" && text.contains("vkGetPhysicalDeviceVideo");
    if !is_drivers_own {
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
