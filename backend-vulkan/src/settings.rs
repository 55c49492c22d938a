//! How to start a device of our own.

use std::time::Duration;

use framewright::backend::DeviceChoice;

/// How to start a device. The default takes the best one, without validation.
#[derive(Clone, Debug)]
pub struct Settings {
    pub(crate) validate: bool,
    pub(crate) device: Option<DeviceChoice>,
    pub(crate) labels: bool,
    pub(crate) split_queue: bool,
    pub(crate) native_abilities: bool,
    pub(crate) saved_pipelines: Option<Vec<u8>>,
    pub(crate) frames_in_flight: usize,
    pub(crate) timeout: Option<Duration>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            validate: false,
            device: None,
            labels: true,
            split_queue: false,
            native_abilities: false,
            saved_pipelines: None,
            frames_in_flight: 2,
            timeout: None,
        }
    }
}

impl Settings {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Turns on the Khronos validation layer, with synchronization validation. It is an error if that is missing.
    #[must_use]
    pub fn validate(self, validate: bool) -> Self {
        Self { validate, ..self }
    }

    /// Picks a device by its index, or by part of its name in any letter case.
    #[must_use]
    pub fn device(self, name_part_or_index: impl Into<String>) -> Self {
        Self { device: Some(DeviceChoice::new(name_part_or_index)), ..self }
    }

    /// Whether the names of passes and resources reach debuggers. They do by default.
    #[must_use]
    pub fn labels(self, labels: bool) -> Self {
        Self { labels, ..self }
    }

    /// Lets a device with one queue use it as the compute queue too. That gains no speed, but tests async passes.
    #[must_use]
    pub fn split_queue(self, split_queue: bool) -> Self {
        Self { split_queue, ..self }
    }

    /// Also turns on what only native passes can use, as far as the device has it: addresses, mesh shaders, ray tracing,
    /// conditional rendering and shading-rate images.
    #[must_use]
    pub fn native_abilities(self, native_abilities: bool) -> Self {
        Self { native_abilities, ..self }
    }

    /// Keeps a pipeline cache, which starts with what [`Vulkan::save_pipelines`](crate::Vulkan::save_pipelines) gave.
    /// Bytes that are damaged or of another driver, like no bytes at all, start an empty one.
    #[must_use]
    pub fn saved_pipelines(self, saved: &[u8]) -> Self {
        Self { saved_pipelines: Some(saved.into()), ..self }
    }

    /// How many frames may be unfinished, counting the one being recorded. The default is 2, and the least is 1.
    #[must_use]
    pub fn frames_in_flight(self, frames: usize) -> Self {
        Self { frames_in_flight: frames.max(1), ..self }
    }

    /// How long any one wait for the GPU may take before it gives `ErrorKind::Timeout`. The default is a minute, or ten
    /// on a software device.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }
}
