//! A frame as the user declared it: its structure, which keys the plan, and the rest, which may change freely.

mod payload;
mod structure;

pub(crate) use payload::{Download, ExternalSource, KernelData, Names, Payload};
pub(crate) use structure::{
    Body, Contents, External, Kernel, KernelBinding, KernelSource, Pass, PassFlags, PassIndex, PassKind, PlanSettings,
    Promotes, Resource, Revisit, Role, Slices, Span, Structure, Target, Use,
};

pub(crate) use crate::resource::{ResourceIndex, Version};

/// Its vectors keep their capacity from frame to frame, so that declaring allocates nothing.
#[derive(Default)]
pub(crate) struct Declared {
    pub structure: Structure,
    pub payload: Payload,
    pub names: Names,
}

impl Declared {
    pub fn clear(&mut self) {
        self.structure.clear();
        self.payload.clear();
        self.names.clear();
    }
}
