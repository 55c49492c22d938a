//! Keeps GLX's refusals away from the window's owner.

use std::ffi::c_int;
use std::sync::{Mutex, PoisonError};

use framewright::backend::with_drivers_locked;
use raw_window_handle::RawDisplayHandle;
use x11_dl::xlib::{Display, False, XErrorEvent, Xlib};

type Handler = Option<unsafe extern "C" fn(*mut Display, *mut XErrorEvent) -> c_int>;

/// What [`filter`] needs to know. Xlib gives a handler no data of its own.
#[derive(Clone, Copy)]
struct Filtering {
    /// The address of the display whose errors are ignored.
    display: usize,
    owners: Handler,
}

static FILTERING: Mutex<Filtering> = Mutex::new(Filtering { display: 0, owners: None });

/// Ignores the errors of one display, and passes those of the process's other connections on.
unsafe extern "C" fn filter(display: *mut Display, event: *mut XErrorEvent) -> c_int {
    let filtering = *FILTERING.lock().unwrap_or_else(PoisonError::into_inner);
    match filtering.owners.filter(|_| display.addr() != filtering.display) {
        // SAFETY: Xlib would have called this handler with these arguments.
        Some(owners) => unsafe { owners(display, event) },
        None => 0,
    }
}

/// Puts the owner's handler back, also after a panic.
struct Restorer<'a> {
    xlib: &'a Xlib,
    display: *mut Display,
    owners: Handler,
}

impl Drop for Restorer<'_> {
    fn drop(&mut self) {
        // SAFETY: the display is valid. The sync delivers the errors so far to our handler.
        unsafe {
            (self.xlib.XSync)(self.display, False);
            (self.xlib.XSetErrorHandler)(self.owners);
        }
    }
}

/// Runs `attempt` with the display's errors ignored.
///
/// GLX refuses a context both by its result and by an X error. The process has one handler for those: Xlib's own
/// exits, and winit's panics at the next call.
///
/// # Safety
/// `display` is valid.
pub(crate) unsafe fn ignoring_errors<T>(display: RawDisplayHandle, attempt: impl FnOnce() -> T) -> T {
    let RawDisplayHandle::Xlib(handle) = display else { return attempt() };
    let (Some(display), Ok(xlib)) = (handle.display, Xlib::open()) else { return attempt() };
    let display = display.as_ptr().cast::<Display>();
    // Two threads that swapped the handler at once could leave ours in place for good.
    with_drivers_locked(|| {
        // SAFETY: the caller vouches for the display. This delivers the errors so far to the owner's handler.
        unsafe { (xlib.XSync)(display, False) };
        let mut filtering = FILTERING.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the handler has the signature that Xlib calls it with.
        let owners = unsafe { (xlib.XSetErrorHandler)(Some(filter)) };
        *filtering = Filtering { display: display.addr(), owners };
        drop(filtering);
        let _restorer = Restorer { xlib: &xlib, display, owners };
        attempt()
    })
}
