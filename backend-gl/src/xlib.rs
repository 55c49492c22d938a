//! Keeps GLX's refusals away from the window's owner.

use std::ffi::c_int;

use raw_window_handle::RawDisplayHandle;
use x11_dl::xlib::{Display, False, XErrorEvent, Xlib};

/// Runs `attempt` with Xlib's errors ignored.
///
/// GLX refuses a context both by its result and by an X error. The process has one handler for those: Xlib's own
/// exits, and winit's panics at the next call.
///
/// # Safety
/// `display` is valid.
pub(crate) unsafe fn ignoring_errors<T>(display: RawDisplayHandle, attempt: impl FnOnce() -> T) -> T {
    extern "C" fn ignore(_: *mut Display, _: *mut XErrorEvent) -> c_int {
        0
    }
    let RawDisplayHandle::Xlib(handle) = display else { return attempt() };
    let (Some(display), Ok(xlib)) = (handle.display, Xlib::open()) else { return attempt() };
    // SAFETY: the caller vouches for the display. Each sync delivers the errors so far to the handler they are for.
    unsafe {
        (xlib.XSync)(display.as_ptr().cast(), False);
        let owners = (xlib.XSetErrorHandler)(Some(ignore));
        let result = attempt();
        (xlib.XSync)(display.as_ptr().cast(), False);
        (xlib.XSetErrorHandler)(owners);
        result
    }
}
