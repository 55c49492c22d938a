//! Puts barriers into words.

use super::BarrierReport;
use crate::backend::{Barrier, Handover};
use crate::declared::{ResourceIndex, Span};
use crate::plan::{Plan, StepSync};
use crate::resource::{Access, Subresources};

/// Those before a step's passes.
pub(super) fn before(plan: &Plan, sync: &StepSync) -> Vec<BarrierReport> {
    let memory = sync.memory.map(|memory| BarrierReport {
        before: words(memory.before),
        after: words(memory.after),
        ..BarrierReport::default()
    });
    memory.into_iter().chain(batch(plan, sync.barriers)).collect()
}

pub(super) fn batch(plan: &Plan, barriers: Span) -> impl Iterator<Item = BarrierReport> {
    plan.sync.barriers[barriers.range()].iter().map(|barrier| describe(plan, barrier))
}

fn describe(plan: &Plan, barrier: &Barrier<ResourceIndex>) -> BarrierReport {
    let resource = &plan.graph[barrier.resource];
    let side = |access, layout| match resource.texture() {
        Some(_) => format!("{} ({layout:?})", words(access)),
        None => words(access),
    };
    BarrierReport {
        resource: Some(barrier.resource.get()),
        before: side(barrier.before, barrier.from),
        after: side(barrier.after, barrier.to),
        part: (barrier.range != resource.whole()).then(|| part(barrier.range)),
        handover: barrier.handover.map(|half| if half == Handover::Release { "release" } else { "acquire" }.to_owned()),
    }
}

fn words(access: Access) -> String {
    let names: Vec<_> = access.iter_names().map(|(name, _)| name.to_lowercase().replace('_', " ")).collect();
    if names.is_empty() { "nothing".to_owned() } else { names.join(" + ") }
}

fn part(range: Subresources) -> String {
    let run = |noun, first: u16, count: u16| match count {
        1 => format!("{noun} {first}"),
        _ => format!("{noun}s {first} to {}", first + count - 1),
    };
    format!("{}, {}", run("mip", range.mip.into(), range.mips.into()), run("layer", range.layer, range.layers))
}
