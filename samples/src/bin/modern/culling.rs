//! Lists the draws of the objects in view, on the GPU.

use ash::vk;
use framewright::{Buffer, Graph, Pipeline};

use crate::glsl::{kernel, shader};
use crate::view::View;

/// Indirect draws, and a word that says how many.
#[derive(Clone, Copy)]
pub struct DrawList {
    pub draws: Buffer,
    pub count: Buffer,
}

impl DrawList {
    pub const STRIDE: u32 = size_of::<vk::DrawIndexedIndirectCommand>() as u32;
}

pub struct Culling(Pipeline);

impl Culling {
    pub fn new() -> anyhow::Result<Self> {
        kernel(shader!("cull.comp")).map(Self)
    }

    pub fn declare(&self, graph: &mut Graph<'_>, view: View, objects: Buffer, object_count: usize) -> DrawList {
        let draws = graph.buffer("draws", object_count as u64 * u64::from(DrawList::STRIDE));
        let count = graph.buffer("draw count", size_of::<u32>() as u64);
        let mut pass = graph.kernel("cull", &self.0, [1; 3]);
        let _ = pass.buffer("Constants", view.constants);
        let _ = pass.buffer("Objects", objects);
        DrawList { draws: pass.overwrite_buffer("Draws", draws), count: pass.overwrite_buffer("Count", count) }
    }
}
