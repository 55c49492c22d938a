//! The CPU benchmark, with other libraries beside Framewright on Vulkan.
//!
//! Each runs the script of the hand-written code: images that last, descriptor sets that are written once, and render
//! passes that are already merged. The two graphs also run its commands, so that they add only their own work.

mod on_taskgraph;
mod on_vk_graph;
mod on_wgpu;

use framewright_benches::cpu::Role;

use crate::on_taskgraph::OnTaskGraph;
use crate::on_vk_graph::OnVkGraph;
use crate::on_wgpu::OnWgpu;

fn main() -> anyhow::Result<()> {
    framewright_benches::cpu::run(|lineup| {
        lineup.add("vulkano-taskgraph, rebuilt", Role::RebuiltPeer, |it| OnTaskGraph::new(it, true))?;
        lineup.add("vulkano-taskgraph, compiled once", Role::CompiledPeer, |it| OnTaskGraph::new(it, false))?;
        lineup.add("vk-graph", Role::Peer, |it| OnVkGraph::new(it))?;
        lineup.add("wgpu", Role::Peer, |it| OnWgpu::new(it))
    })
}
