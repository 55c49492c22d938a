//! The window system's handles, each keeping alive what it was made from.

use std::any::Any;
use std::sync::Arc;

use ash::{khr, vk};
use framewright::Result;

use crate::error::During;
use crate::gpu::Gpu;
use crate::instance::Instance;

pub(super) struct Surface {
    pub raw: vk::SurfaceKHR,
    pub api: khr::surface::Instance,
    pub _instance: Arc<Instance>,
    pub _window: Arc<dyn Any + Send + Sync>,
}

impl Surface {
    pub fn offers(&self, gpu: &Gpu) -> Result<vk::SurfaceCapabilitiesKHR> {
        // SAFETY: the device can present to the surface.
        unsafe { self.api.get_physical_device_surface_capabilities(gpu.physical, self.raw) }
            .during("measure the window")
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: each chain keeps its surface alive, so none is left.
        unsafe { self.api.destroy_surface(self.raw, None) }
    }
}

/// A `VkSwapchainKHR`. Imports of its images keep it alive.
pub(super) struct Chain {
    pub raw: vk::SwapchainKHR,
    pub api: khr::swapchain::Device,
    pub _surface: Arc<Surface>,
    pub _gpu: Arc<Gpu>,
}

impl Drop for Chain {
    fn drop(&mut self) {
        // SAFETY: `Images` has waited for the presents, and the renderer keeps an import until its frames retire.
        unsafe { self.api.destroy_swapchain(self.raw, None) }
    }
}
