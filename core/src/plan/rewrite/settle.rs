//! Gets each group its kernels, or falls back to its passes as written while those are not to be had.

use super::super::{Blame, Driver};
use super::candidates::Candidates;
use super::flow::Flow;
use super::grow::{Groups, describe};
use super::{Lowered, Reason};
use crate::backend::DeviceFacts;
use crate::declared::{PassIndex, Structure};
use crate::pipeline::TargetFormats;
use crate::resource::{Identity, Usage};
use crate::rewrite::{Group, Operand, Replacement, Rewriter, Urgency};
use crate::{Error, ErrorKind, Result};

const BEING_BUILT: &str = "the kernel is still being built";

/// What becomes of some passes, which are in order.
pub(super) struct Settled {
    pub passes: Vec<PassIndex>,
    /// The reason is why a lone pass is not promoted.
    pub outcome: Result<Replacement, Reason>,
}

pub(super) struct Settler<'a> {
    pub graph: &'a Structure,
    pub candidates: &'a Candidates,
    pub flow: &'a Flow,
    pub rewriter: &'a mut dyn Rewriter,
    pub facts: &'a DeviceFacts,
    pub driver: &'a mut dyn Driver,
    pub claimant: &'a Identity,
    pub blame: Blame<'a>,
}

impl Settler<'_> {
    pub fn settle(mut self, groups: &mut Groups, lowered: &mut Lowered) -> Result<Vec<Settled>> {
        let mut settled = Vec::new();
        for passes in std::mem::take(&mut groups.members) {
            lowered.could_promote |= passes.iter().any(|&pass| !self.candidates[pass].is_filter());
            if let [pass] = passes[..] {
                settled.push(self.alone(pass, false, lowered)?);
                continue;
            }
            let (reason, is_pending): (Reason, _) = match self.build(&passes, self.urgency()) {
                Ok(Some(replacement)) => {
                    settled.push(Settled { passes, outcome: Ok(replacement) });
                    continue;
                }
                Ok(None) => (BEING_BUILT.into(), true),
                Err(error) => (self.refusal(error, passes[0])?, false),
            };
            for &pass in &passes {
                groups.refusals.extend(passes.iter().map(|&reader| ((pass, reader), reason.clone())));
                settled.push(self.alone(pass, is_pending, lowered)?);
            }
        }
        Ok(settled)
    }

    fn urgency(&self) -> Urgency {
        if self.graph.settings.waits_for_kernels { Urgency::Waiting } else { Urgency::Background }
    }

    /// `is_stopgap` says that the pass will soon be part of a larger kernel, so that none is built for it alone.
    fn alone(&mut self, pass: PassIndex, is_stopgap: bool, lowered: &mut Lowered) -> Result<Settled> {
        let candidate = &self.candidates[pass];
        let as_written = |reason: Reason| Ok(Settled { passes: vec![pass], outcome: Err(reason) });
        if !candidate.is_filter() && !is_stopgap {
            // A costly pass gains from compute even if a draw must then copy its result.
            let is_light = candidate.inputs().all(|(input, _)| candidate.reach(input).is_none());
            if let Some(reason) = &candidate.study.needs_raster {
                return as_written(format!("it {reason}").into());
            } else if !self.graph.settings.promotes.is_on() {
                return as_written("promotion is off".into());
            } else if !candidate.target_usage.intersects(if is_light {
                Usage::STORAGE
            } else {
                Usage::STORAGE | Usage::ATTACHMENT
            }) {
                return as_written("its target has no storage usage".into());
            }
            let group = describe(self.graph, self.candidates, self.flow, &[pass]);
            if let Err(reason) = self.rewriter.admits(&group, self.facts) {
                return as_written(reason.into());
            }
        }
        let built = if is_stopgap { Ok(None) } else { self.build(&[pass], self.urgency()) };
        lowered.is_provisional |= matches!(built, Ok(None));
        let built = match built {
            Ok(None) if candidate.is_filter() => self.build(&[pass], Urgency::Makeshift),
            built => built,
        };
        match built {
            Ok(Some(replacement)) => Ok(Settled { passes: vec![pass], outcome: Ok(replacement) }),
            built if candidate.is_filter() => {
                let error = built.err().unwrap_or(Error::new(ErrorKind::Invalid, "the rewriter gave no kernel"));
                Err(self.blame.pass(error, &self.graph[pass]))
            }
            Ok(None) => as_written(BEING_BUILT.into()),
            Err(error) => as_written(self.refusal(error, pass)?),
        }
    }

    /// A kernel that a compiler or driver will not take is no reason to fail a frame that can run as written.
    fn refusal(&self, error: Error, pass: PassIndex) -> Result<Reason> {
        match error.kind() {
            ErrorKind::OutOfMemory | ErrorKind::DeviceLost => Err(self.blame.pass(error, &self.graph[pass])),
            _ => Ok(format!("the kernel could not be built: {error}").into()),
        }
    }

    /// The kernels, if both the rewriter and the driver have finished them.
    fn build(&mut self, passes: &[PassIndex], urgency: Urgency) -> Result<Option<Replacement>> {
        let group = describe(self.graph, self.candidates, self.flow, passes);
        let Some(replacement) = self.rewriter.replace(&group, self.facts, urgency)? else { return Ok(None) };
        let mut is_ready = true;
        for kernel in &replacement.kernels {
            let mut target = TargetFormats::NONE;
            if kernel.dispatch.is_none() {
                target.add(output_format(&group, &replacement, kernel.output), 1);
            }
            // A makeshift kernel must be there whenever new weights need it.
            if urgency != Urgency::Makeshift {
                self.driver.claim(&kernel.pipeline, target, self.claimant);
            }
            is_ready &= self.driver.prepare(&kernel.pipeline, target, urgency != Urgency::Background)?;
        }
        Ok(is_ready.then_some(replacement))
    }
}

fn output_format(group: &Group, replacement: &Replacement, output: Operand) -> crate::Format {
    let scratch = if let Operand::Scratch(index) = output { replacement.scratch.get(index) } else { None };
    scratch.unwrap_or(&group.members[group.members.len() - 1].target).format
}
