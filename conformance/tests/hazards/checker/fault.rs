//! What the checker reports.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FaultKind {
    ReadAfterWrite,
    WriteAfterRead,
    WriteAfterWrite,
    /// Any of those three, between two resources that share memory.
    AliasHazard,
    WrongLayout,
    /// A queue family ownership transfer is missing, or its halves differ.
    Ownership,
    IllegalStage,
    /// A read of what was never written, or has been discarded or overwritten.
    LostContents,
    /// An object was destroyed or reset, or mapped memory changed, while the GPU could still use it.
    InFlight,
    Leak,
    /// Another rule of valid usage is broken.
    Misuse,
}

#[derive(Clone)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.message)
    }
}
