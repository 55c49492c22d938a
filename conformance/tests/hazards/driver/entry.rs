//! How the driver's commands are declared and found.

use std::ffi::{CStr, c_char};

use ash::prelude::VkResult;
use ash::vk;

use super::{commands, instance, queue, resources};

/// Declares Vulkan commands, and a `find` that gives them by name.
///
/// The first parameter must be a handle of the driver, whose state each body gets under the name after `|`.
/// Pointers that Vulkan requires to be valid are declared as references.
macro_rules! commands {
    ($(
        fn $name:ident($state:ident | $handle:ident: $kind:ty $(, $parameter:tt: $type:ty)* $(,)?)
        $(-> $result:ty)? $body:block
    )*) => {
        pub(super) fn find(name: &str) -> Option<*const ()> {
            $(
                #[allow(non_snake_case)]
                extern "system" fn $name($handle: $kind $(, $parameter: $type)*) $(-> $result)? {
                    super::with_state($handle, |$state| $body)
                }
                if name == stringify!($name) {
                    return Some($name as *const ());
                }
            )*
            None
        }
    };
}

/// `pAllocator`, which the driver ignores.
pub type Callbacks = *const std::ffi::c_void;

/// Runs the body of a command that returns a `VkResult`.
pub fn outcome(body: impl FnOnce() -> VkResult<()>) -> vk::Result {
    body().err().unwrap_or(vk::Result::SUCCESS)
}

/// An array that the caller of a command passed. Use it only until the command returns.
pub fn array<'a, T>(first: *const T, count: u32) -> &'a [T] {
    // SAFETY: Vulkan's valid usage has the caller pass `count` valid elements.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
}

/// An optional structure that the caller of a command passed.
pub fn optional<'a, T>(pointer: *const T) -> Option<&'a T> {
    array(pointer, (!pointer.is_null()).into()).first()
}

pub fn text(pointer: *const c_char) -> String {
    // SAFETY: Vulkan's valid usage has the caller pass a terminated string.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
}

/// Answers either call of an enumeration.
pub fn enumerate<T: Copy>(items: &[T], count: &mut u32, out: *mut T) -> vk::Result {
    if !out.is_null() {
        assert!(*count as usize >= items.len());
        // SAFETY: the caller has room for `count` items.
        unsafe { out.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    }
    *count = items.len() as u32;
    vk::Result::SUCCESS
}

/// A structure in the `pNext` chain that starts at `next`, for the driver to fill in.
pub fn chained<'a, T: vk::TaggedStructure>(next: *mut std::ffi::c_void) -> Option<&'a mut T> {
    let mut next = next.cast::<vk::BaseOutStructure<'_>>();
    // SAFETY: each link is null or a writable structure, whose type its first member gives.
    unsafe {
        while !next.is_null() && (*next).s_type != T::STRUCTURE_TYPE {
            next = (*next).p_next;
        }
        next.cast::<T>().as_mut()
    }
}

/// A structure in the `pNext` chain that starts at `next`, which the caller of a command has filled in.
pub fn given<'a, T: vk::TaggedStructure>(next: *const std::ffi::c_void) -> Option<&'a T> {
    let mut next = next.cast::<vk::BaseInStructure<'_>>();
    while optional(next)?.s_type != T::STRUCTURE_TYPE {
        next = optional(next)?.p_next;
    }
    optional(next.cast())
}

pub extern "system" fn instance_command(_: vk::Instance, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: the name is a terminated string.
    let name = unsafe { CStr::from_ptr(name) }.to_str().ok()?;
    let modules = [instance::find_global, instance::find, resources::find, commands::find, queue::find];
    let address = modules.into_iter().find_map(|find| find(name))?;
    // SAFETY: it is the address of a function, which the caller casts back to that command's type.
    Some(unsafe { std::mem::transmute::<*const (), unsafe extern "system" fn()>(address) })
}
