//! The CPU benchmark, with other libraries beside Framewright on Vulkan.
//!
//! Each gets four images that last, and descriptor sets that are written once. The two graphs run the commands of
//! the hand-written code, so that they add only their own work.

mod on_taskgraph;
mod on_vk_graph;
mod on_wgpu;

use framewright_benches::cpu::{Entry, Role};

use crate::on_taskgraph::OnTaskGraph;
use crate::on_vk_graph::OnVkGraph;
use crate::on_wgpu::OnWgpu;

fn main() -> anyhow::Result<()> {
    framewright_benches::cpu::run(|programs| {
        Ok(vec![
            Entry::new("vulkano-taskgraph, rebuilt", Role::RebuiltPeer, OnTaskGraph::new(programs, true)?),
            Entry::new("vulkano-taskgraph, compiled once", Role::CompiledPeer, OnTaskGraph::new(programs, false)?),
            Entry::new("vk-graph", Role::Peer, OnVkGraph::new(programs)?),
            Entry::new("wgpu", Role::Peer, OnWgpu::new()?),
        ])
    })
}
