//! EGL's library, and its displays that need no window system.

use std::ffi::c_void;
use std::ptr;
use std::sync::OnceLock;

use framewright::{Error, ErrorKind, Result};
use khronos_egl as egl;

pub(crate) type Egl = egl::DynamicInstance<egl::EGL1_5>;

const PLATFORM_DEVICE: egl::Enum = 0x313F;
const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;

pub(crate) fn no_driver(cause: impl std::fmt::Display) -> Error {
    let advice = "install your GPU's driver, or Mesa's (on Debian and Ubuntu: apt install libegl1 libgl1-mesa-dri)";
    Error::new(ErrorKind::NoDriver, format!("OpenGL cannot start: {cause}; {advice}"))
}

/// The library is never unloaded, since drivers leave threads and thread-local destructors behind.
pub(crate) fn library() -> Result<&'static Egl> {
    static LIBRARY: OnceLock<Result<Egl>> = OnceLock::new();
    // SAFETY: the system's libEGL is trusted to be EGL.
    let load = || unsafe { Egl::load_required() }.map_err(|error| no_driver(format_args!("no EGL 1.5 ({error})")));
    LIBRARY.get_or_init(load).as_ref().map_err(Clone::clone)
}

/// One display for each device or, where EGL lists none, the surfaceless one. They are not yet initialised, and are
/// never terminated: EGL gives the same one to everyone in the process.
pub(crate) fn displays(egl: &Egl) -> Vec<egl::Display> {
    let extensions = egl.query_string(None, egl::EXTENSIONS).map(|names| names.to_string_lossy()).unwrap_or_default();
    let has = |wanted: &str| extensions.split(' ').any(|name| name == wanted);
    let devices = if has("EGL_EXT_platform_device") { devices(egl) } else { Vec::new() };
    let surfaceless = (devices.is_empty() && has("EGL_MESA_platform_surfaceless")).then(ptr::null_mut);
    let natives = devices.into_iter().map(|device| (PLATFORM_DEVICE, device));
    let natives = natives.chain(surfaceless.map(|nothing| (PLATFORM_SURFACELESS, nothing)));
    // SAFETY: each native display is what its platform takes.
    let open = |(platform, native)| unsafe { egl.get_platform_display(platform, native, &[egl::ATTRIB_NONE]) }.ok();
    natives.filter_map(open).collect()
}

fn devices(egl: &Egl) -> Vec<*mut c_void> {
    type QueryDevices = unsafe extern "system" fn(egl::Int, *mut *mut c_void, *mut egl::Int) -> egl::Boolean;
    let Some(function) = egl.get_proc_address("eglQueryDevicesEXT") else { return Vec::new() };
    let (mut devices, mut count) = (vec![ptr::null_mut(); 64], 0);
    // SAFETY: this is the function's signature, and it is told how much room there is.
    unsafe {
        let query = std::mem::transmute::<extern "system" fn(), QueryDevices>(function);
        query(devices.len() as egl::Int, devices.as_mut_ptr(), &mut count);
    }
    devices.truncate(count as usize);
    devices
}
