//! Turns declarative passes into kernels that suit the device.

mod filter;
mod kernels;
mod precision;
mod tile;
mod weights;

use framewright::Result;
use framewright::backend::DeviceFacts;
use framewright::rewrite::{FilterShape, Replacement, Rewriter};

use kernels::Kernels;

/// The [`Rewriter`] that runs [separable filters](framewright::Graph::filter).
///
/// A filter is one tiled dispatch where a tile holds its radius, a dispatch for each axis where none does, and a draw
/// for each axis on a device without compute. A frame's report says which. Each shape of kernel is compiled once:
/// neither another size, nor other weights in the same radius class, compiles anything.
///
/// ```
/// use framewright::{Graph, Texture};
/// use framewright_shader::Optimizer;
///
/// fn soften(graph: &mut Graph<'_>, source: Texture) -> Texture {
///     graph.ensure_rewriter(Optimizer::new);
///     let target = graph.texture("soft", source.desc());
///     graph.filter("soften", source, target, &[0.5, 0.25], &[0.5, 0.25])
/// }
/// ```
#[derive(Debug, Default)]
pub struct Optimizer {
    kernels: Kernels,
}

impl Optimizer {
    /// An optimiser that has compiled nothing yet.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Rewriter for Optimizer {
    fn filter(&mut self, filter: &FilterShape, facts: &DeviceFacts) -> Result<Replacement> {
        filter::replace(filter, facts, &mut self.kernels)
    }
}
