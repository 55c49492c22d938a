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
    pub(crate) frames_in_flight: usize,
    pub(crate) timeout: Option<Duration>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { validate: false, device: None, labels: true, split_queue: false, frames_in_flight: 2, timeout: None }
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
