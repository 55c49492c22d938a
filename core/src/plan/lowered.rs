//! What rewriting adds to a plan.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::declared::{KernelSource, PassIndex, Payload, Span};
use crate::pipeline::Pipeline;
use crate::program::Uniform;
use crate::resource::Identity;
use crate::rewrite::WeightFormula;

pub(super) type Reason = Cow<'static, str>;

/// Pass indices are those of the declared frame.
#[derive(Default)]
pub(crate) struct Lowered {
    pub generated: Vec<Generated>,
    /// Why each pass that was replaced got its form, sorted by pass.
    pub reasons: Vec<(PassIndex, String)>,
    pub verdicts: Vec<Verdict>,
    /// Whether a kernel that it would use is still being built.
    pub is_provisional: bool,
    /// Whether its kernels serve only the dynamic sizes that it was made for.
    pub is_tied_to_size: bool,
    /// Whether any pass could run as compute.
    pub could_promote: bool,
    /// Keeps the driver's pipelines for its kernels, also for those that it is waiting for.
    pub(super) _claimant: Option<Identity>,
}

impl Lowered {
    pub fn pipeline<'a>(&'a self, source: KernelSource, payload: &'a Payload) -> &'a Pipeline {
        match source {
            KernelSource::Declared(index) => &payload.kernels[index as usize].pipeline,
            KernelSource::Generated(index) => &self.generated[index as usize].pipeline,
        }
    }
}

/// Fills one uniform from some of `Payload::weights`.
pub(crate) struct Feed {
    pub uniform: Uniform,
    /// Its own axis's, and the other's.
    pub weights: [Span; 2],
    pub formula: WeightFormula,
}

/// Where a declared pass's values lie in each frame's payload.
#[derive(Clone, Copy)]
pub(crate) enum Parameters {
    /// An index into `Payload::kernels`.
    Block(u32),
    /// An index into `Payload::clears`.
    Color(u32),
}

pub(crate) struct Generated {
    pub pipeline: Pipeline,
    pub uniforms: Vec<u8>,
    /// What is copied into the uniforms, and to which offset.
    pub parameters: Vec<(Parameters, usize)>,
    pub feeds: Vec<Feed>,
    pub groups: [u32; 3],
    /// Set if it serves a target of any size.
    pub pixels_per_group: Option<[u32; 2]>,
}

pub(crate) struct Verdict {
    pub kind: RewriteKind,
    pub pass: PassIndex,
    pub reader: Option<PassIndex>,
    pub is_done: bool,
    pub reason: Reason,
}

/// A way to run declarative passes other than as written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RewriteKind {
    /// A pass and one that reads it become one kernel.
    #[default]
    Fusion,
    /// A pass runs as compute.
    Promotion,
    /// A copy vanishes, and its readers read its source.
    Copy,
}
