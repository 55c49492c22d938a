//! Rewrites declarative passes: copies vanish, passes fuse, and filters and promoted passes become kernels.

mod candidates;
mod emit;
mod flow;
mod forward;
mod grow;
mod settle;
mod verdicts;

use std::borrow::Cow;

use candidates::Candidates;
pub(crate) use emit::{Generated, Parameters};
use flow::Flow;
use settle::Settler;
pub(crate) use verdicts::Verdict;

use super::{Blame, Driver, cull, validate};
use crate::backend::DeviceFacts;
use crate::declared::{Body, Declared, KernelSource, Pass, PassIndex, Payload, Structure};
use crate::options::Optimize;
use crate::pipeline::Pipeline;
use crate::resource::Identity;
use crate::rewrite::Rewriter;
use crate::{Error, ErrorKind, Result};

type Reason = Cow<'static, str>;

/// What rewriting adds to a plan. Pass indices are those of the declared frame.
#[derive(Default)]
pub(crate) struct Lowered {
    pub generated: Vec<Generated>,
    /// Why each pass that was replaced got its form, sorted by pass.
    pub reasons: Vec<(PassIndex, String)>,
    pub verdicts: Vec<Verdict>,
    /// Whether a kernel that it would use is still being built.
    pub is_provisional: bool,
    /// Whether any pass could run as compute.
    pub could_promote: bool,
    /// Keeps the driver's pipelines for its kernels, also for those that it is waiting for.
    _claimant: Option<Identity>,
}

impl Lowered {
    pub fn pipeline<'a>(&'a self, source: KernelSource, payload: &'a Payload) -> &'a Pipeline {
        match source {
            KernelSource::Declared(index) => &payload.kernels[index as usize].pipeline,
            KernelSource::Generated(index) => &self.generated[index as usize].pipeline,
        }
    }
}

pub(super) fn rewrite(
    graph: &mut Structure,
    declared: &Declared,
    rewriter: Option<&mut (dyn Rewriter + 'static)>,
    facts: &DeviceFacts,
    driver: &mut dyn Driver,
) -> Result<Lowered> {
    let (mut lowered, payload, blame) = (Lowered::default(), &declared.payload, Blame(&declared.names));
    let is_filter = |pass: &&Pass| matches!(pass.body, Body::Filter { .. }) && !pass.is_skipped();
    let filter = graph.passes.iter().find(is_filter);
    let Some(rewriter) = rewriter else {
        let message = "a filter needs a rewriter; give the renderer framewright_shader::Optimizer";
        return filter.map_or(Ok(lowered), |pass| Err(blame.pass(Error::new(ErrorKind::Unsupported, message), pass)));
    };
    let optimises = graph.settings.optimize != Optimize::None;
    if !optimises && filter.is_none() {
        return Ok(lowered);
    }
    // A mistake is the same mistake whether or not its pass is rewritten.
    validate::check_against_device(graph, payload, &lowered, facts, blame)?;

    let fates = cull::cull(graph).fates;
    let candidates = Candidates::find(graph, payload, &fates, rewriter, facts);
    let mut groups = grow::Groups::default();
    if optimises {
        forward::forward_copies(graph, &candidates, &Flow::of(graph, &fates), &mut lowered);
    }
    let flow = Flow::of(graph, &fates);
    groups.grow(graph, &candidates, optimises.then_some(&flow), rewriter, facts);

    let claimant = Identity::default();
    let settler =
        Settler { claimant: &claimant, graph, candidates: &candidates, flow: &flow, rewriter, facts, driver, blame };
    let replaced = settler.settle(&mut groups, &mut lowered)?;
    lowered._claimant = Some(claimant);
    if optimises {
        verdicts::judge(graph, &candidates, &flow, &groups, &replaced, &mut lowered);
        candidates.sharpen_samplers(graph);
    }
    emit::emit(graph, declared, &candidates, replaced, facts, &mut lowered)?;
    lowered.reasons.sort_by_key(|(pass, _)| *pass);
    Ok(lowered)
}
