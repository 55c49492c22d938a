//! Counts what the null back end is told, so that what is measured on it is the graph's own share.

use std::hint::black_box;

use framewright::Renderer;
use framewright::backend::{self, Call, Observer};

/// The null back end, with a counter.
pub type Null = backend::Null<Counter>;

/// A renderer on a device that can do everything.
pub fn renderer() -> Renderer<Null> {
    Null::observed(backend::Null::capable_device(), Counter::default())
}

/// How many commands of some kinds were given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Draws and dispatches.
    pub launches: u64,
    /// Resources bound to shaders.
    pub bindings: usize,
    /// Blocks of loose uniforms.
    pub uniform_blocks: usize,
}

/// What has been counted.
#[derive(Debug, Default)]
pub struct Counter {
    /// How many heaps, resources and pipelines were ever asked for.
    pub objects_made: u32,
    /// The commands of the last frame.
    pub tally: Tally,
}

impl Observer for Counter {
    #[inline(always)]
    fn observe(&mut self, call: Call<'_>) {
        match call {
            Call::CreateHeap(_) | Call::CreateResource { .. } | Call::CreatePipeline(_) => self.objects_made += 1,
            Call::BeginFrame(_) => self.tally = Tally::default(),
            Call::BindResources { resources, uniforms } => {
                self.tally.bindings += resources.len();
                self.tally.uniform_blocks += usize::from(!uniforms.is_empty());
            }
            Call::Launch(_) => self.tally.launches += 1,
            // A back end that has no use for labels never looks at them.
            Call::BeginLabel(_) => return,
            _ => {}
        }
        // This keeps the compiler from dropping the work that made the arguments.
        black_box(&call);
    }
}
