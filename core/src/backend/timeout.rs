//! How long a back end waits for the GPU.

use std::time::Duration;

use super::FrameId;
use crate::{Error, ErrorKind};

/// The longest that any one wait for the GPU may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timeout(Duration);

impl Timeout {
    /// The default on a GPU. Systems reset one that spends more than a few seconds on a submission.
    pub const HARDWARE: Duration = Duration::from_secs(60);
    /// The default where shaders run on the CPU, and a large frame can honestly take minutes.
    pub const SOFTWARE: Duration = Duration::from_secs(600);

    /// What the host has chosen, or else the default for this kind of device.
    pub fn new(chosen: Option<Duration>, is_software: bool) -> Self {
        Self(chosen.unwrap_or(if is_software { Self::SOFTWARE } else { Self::HARDWARE }))
    }

    /// Its length.
    pub fn duration(self) -> Duration {
        self.0
    }

    /// Its length as both APIs take it. They read `u64::MAX` as for ever, and some drivers overflow near it.
    pub fn nanoseconds(self) -> u64 {
        const MAX: u64 = i64::MAX as u64 / 2;
        u64::try_from(self.0.as_nanos()).map_or(MAX, |nanoseconds| nanoseconds.min(MAX))
    }

    /// The error for a wait that ran out while `frame` was the oldest unfinished one.
    #[cold]
    pub fn unfinished(self, frame: FrameId) -> Error {
        self.expired(format_args!("the GPU has not finished frame {}", frame.0))
    }

    /// The error for any other wait that ran out. `what` says what has not happened, and names the frame.
    #[cold]
    pub fn expired(self, what: impl std::fmt::Display) -> Error {
        let advice = "if it is only slow, raise the `timeout` of the back end's settings";
        Error::new(ErrorKind::Timeout, format!("{what} after {:?}; {advice}", self.0))
    }
}
