//! Keeps threads from starting and ending drivers at the same time.

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Drivers are the process's, and so is this.
static DRIVERS: Mutex<()> = Mutex::new(());

thread_local! {
    static IS_HELD: Cell<bool> = const { Cell::new(false) };
}

struct Held {
    _guard: MutexGuard<'static, ()>,
}

impl Drop for Held {
    fn drop(&mut self) {
        IS_HELD.set(false);
    }
}

/// Runs `work` while no other thread is inside this function. Calls may nest.
///
/// A back end loads its library, and makes and destroys instances, devices and contexts, in here. NVIDIA's driver can
/// hang or lose a context when several threads do that at once, and its Vulkan and OpenGL share libraries. A host that
/// makes its own on other threads can do the same. `work` must not wait for the GPU.
pub fn with_drivers_locked<T>(work: impl FnOnce() -> T) -> T {
    if IS_HELD.get() {
        return work();
    }
    let _held = Held { _guard: DRIVERS.lock().unwrap_or_else(PoisonError::into_inner) };
    IS_HELD.set(true);
    work()
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn threads_take_turns_and_calls_nest() {
        let inside = AtomicUsize::new(0);
        let visit = || {
            assert_eq!(inside.fetch_add(1, Ordering::SeqCst), 0);
            with_drivers_locked(std::thread::yield_now);
            inside.fetch_sub(1, Ordering::SeqCst);
        };
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| (0..50).for_each(|_| with_drivers_locked(visit)));
            }
        });
    }

    #[test]
    fn a_panic_inside_frees_the_lock() {
        assert!(std::panic::catch_unwind(|| with_drivers_locked(|| panic!("on purpose"))).is_err());
        assert!(!IS_HELD.get());
        assert!(std::thread::spawn(|| with_drivers_locked(|| true)).join().unwrap());
    }
}
