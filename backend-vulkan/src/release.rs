//! Tells the host when a handle that native passes were given goes away.

use std::sync::{Mutex, PoisonError};

use ash::vk;

/// A handle that is about to be destroyed. Every frame that used it has retired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Released {
    /// A view, of one of the graph's textures or of an import.
    View(vk::ImageView),
    /// One of the graph's buffers, with its address.
    Buffer(vk::Buffer),
}

type Callback = Box<dyn FnMut(Released) + Send>;

#[derive(Default)]
pub(crate) struct ReleaseListener(Mutex<Option<Callback>>);

impl ReleaseListener {
    pub fn set(&self, callback: Callback) {
        // The old one may own an import, whose drop comes back here.
        let old = self.0.lock().unwrap_or_else(PoisonError::into_inner).replace(callback);
        drop(old);
    }

    pub fn tell(&self, released: Released) {
        if let Some(callback) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            callback(released);
        }
    }
}
