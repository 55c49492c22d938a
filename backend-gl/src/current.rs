//! Which context is current, where the back end has a say in that.

use std::cell::Cell;

use framewright::Result;

/// A context that the back end made, and so must make current.
pub(crate) trait OwnContext {
    /// Makes it current for some work.
    fn enter(&self) -> Result<()>;
    /// Ends that work. It stays current, unless it displaced a context that someone is relying on.
    fn leave(&self) {}
    /// Makes it current for the user's own calls.
    fn lend(&self) -> Result<()> {
        self.enter()
    }
}

thread_local! {
    static OPEN_FRAMES: Cell<usize> = const { Cell::new(0) };
}

/// Held while a frame is recorded. Its commands rely on their context staying current, whatever its closures do.
pub(crate) struct OpenFrame(());

impl OpenFrame {
    pub fn new() -> Self {
        OPEN_FRAMES.set(OPEN_FRAMES.get() + 1);
        Self(())
    }
}

impl Drop for OpenFrame {
    fn drop(&mut self) {
        OPEN_FRAMES.set(OPEN_FRAMES.get() - 1);
    }
}

/// Comes before making another context current for good.
#[cfg(any(feature = "headless", feature = "window"))]
pub(crate) fn check_may_switch() -> Result<()> {
    let message = "another OpenGL context cannot be made current while a frame is being recorded on this thread";
    if OPEN_FRAMES.get() == 0 { Ok(()) } else { Err(framewright::Error::new(framewright::ErrorKind::Invalid, message)) }
}
