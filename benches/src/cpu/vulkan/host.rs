//! The device that hand-written code and Framewright share.

use anyhow::Result;
use framewright::{Queue, Renderer};
use framewright_vulkan::{DeviceQueue, HostDevice, Settings, Vulkan};

use super::objects::Gpu;

/// An engine's device. Whoever makes something from it keeps it for as long.
pub struct Host {
    pub(super) gpu: Gpu,
    /// It only starts and owns the device.
    owner: Renderer<Vulkan>,
}

impl Host {
    pub fn new() -> Result<Self> {
        // No other contender names its passes for debuggers.
        let owner = Vulkan::headless(&Settings::new().labels(false))?;
        let backend = owner.backend();
        // SAFETY: the back end's device has the features, and those who use it keep the host.
        let gpu = unsafe { Gpu::new(backend.instance(), backend.physical_device(), backend.device()) };
        Ok(Self { gpu, owner })
    }

    pub(super) fn queue(&self) -> DeviceQueue {
        self.owner.backend().queue(Queue::Main)
    }

    pub(super) fn lend(&self) -> HostDevice {
        let backend = self.owner.backend();
        HostDevice::new(backend.instance(), backend.physical_device(), backend.device(), self.queue())
            .features(backend.features())
    }
}
