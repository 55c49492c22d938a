//! Groups passes into steps. A step is one pass, or several adjacent raster passes that share one render pass.

use crate::backend::Load;
use crate::declared::{Pass, PassFlags, PassIndex, PassKind, Role, Span, Structure, Use};
use crate::options::Optimize;
use crate::resource::{Access, Layout, Queue};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StepIndex(u32);

impl StepIndex {
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn get(self) -> usize {
        self.0 as usize
    }

    /// The step with no pass that starts a queue's work.
    pub fn opening(queue: Queue) -> Self {
        Self(queue as u32)
    }
}

/// Why a raster pass does not join the raster pass before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separation {
    Disabled,
    OtherAttachments,
    Clears,
    AfterResolve,
    OtherViewport,
    OtherRecording,
    NeedsBarrier,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub queue: Queue,
    /// A run of `Plan::order`. The first two steps, and the last two, are empty: they open and close the queues.
    pub passes: Span,
    pub separation: Option<Separation>,
}

/// How the open step uses a resource.
#[derive(Clone, Copy, Default)]
struct Mark {
    step: StepIndex,
    layout: Option<Layout>,
}

pub(super) fn merge(graph: &mut Structure, order: &[PassIndex]) -> Vec<Step> {
    let empty = |queue| Step { queue, passes: Span::default(), separation: None };
    let mut steps = Vec::with_capacity(order.len() + 4);
    steps.extend([empty(Queue::Main), empty(Queue::Compute)]);
    let mut marks = vec![Mark::default(); graph.resources.len()];
    for (position, &index) in order.iter().enumerate() {
        let (pass, open) = (graph[index], StepIndex::new(steps.len() - 1));
        let group = &order[steps[open.get()].passes.range()];
        let follows_raster =
            pass.kind == PassKind::Raster && group.first().is_some_and(|&first| graph[first].kind == PassKind::Raster);
        let separation = follows_raster.then(|| {
            separation(graph, group, &pass, |usage| marks[usage.resource.get()].conflicts(open, graph, usage))
        });
        if separation == Some(None) {
            adopt_depth_access(graph, &graph[group[0]].clone(), &pass);
            steps[open.get()].passes.end += 1;
        } else {
            let is_async = pass.flags.contains(PassFlags::ASYNC) && graph.settings.has_compute_queue;
            let queue = if is_async { Queue::Compute } else { Queue::Main };
            steps.push(Step { queue, passes: Span::new(position..position + 1), separation: separation.flatten() });
        }
        for usage in graph.uses_of(&pass).iter().filter(|_| pass.kind == PassKind::Raster) {
            marks[usage.resource.get()].note(StepIndex::new(steps.len() - 1), graph, usage);
        }
    }
    steps.extend([empty(Queue::Compute), empty(Queue::Main)]);
    steps
}

impl Mark {
    /// The layout of a use that only reads. Only such uses can share a step.
    fn shared_layout(graph: &Structure, usage: &Use) -> Option<Layout> {
        (!usage.access.writes()).then(|| graph[usage.resource].layout_for(usage.access))
    }

    fn conflicts(self, step: StepIndex, graph: &Structure, usage: &Use) -> bool {
        self.step == step && (self.layout.is_none() || self.layout != Self::shared_layout(graph, usage))
    }

    fn note(&mut self, step: StepIndex, graph: &Structure, usage: &Use) {
        let layout = Self::shared_layout(graph, usage).filter(|_| !self.conflicts(step, graph, usage));
        *self = Self { step, layout };
    }
}

fn attachments<'a>(graph: &'a Structure, pass: &Pass) -> impl Iterator<Item = &'a Use> {
    let uses = graph.uses_of(pass);
    let colors = uses.iter().filter(|usage| matches!(usage.role, Role::Color { .. }));
    colors.chain(uses.iter().filter(|usage| matches!(usage.role, Role::Depth { .. })))
}

fn separation(
    graph: &Structure,
    group: &[PassIndex],
    pass: &Pass,
    conflicts: impl Fn(&Use) -> bool,
) -> Option<Separation> {
    let (first, last) = (&graph[group[0]], &graph[group[group.len() - 1]]);
    let identity = |usage: &Use| (usage.resource, usage.range, usage.view);
    let layering = |pass: &Pass| (pass.slices, pass.flags & PassFlags::MULTIVIEW);
    let rates = |pass| {
        let image = graph.uses_of(pass).iter().find(|usage| matches!(usage.role, Role::ShadingRate { .. }));
        image.map(|usage| (identity(usage), usage.role))
    };
    let clears = |usage: &Use| {
        matches!(
            usage.role,
            Role::Color { load: Load::Clear(()), .. }
                | Role::Depth { depth: Load::Clear(()), .. }
                | Role::Depth { stencil: Load::Clear(()), .. }
        )
    };
    let resolves = |pass| graph.uses_of(pass).iter().any(|usage| usage.role.is_resolve());
    let starts_writing_depth = || {
        attachments(graph, first)
            .zip(attachments(graph, pass))
            .any(|(before, now)| now.access.writes() && now.access.layout() != before.access.layout())
    };
    // A resolve covers the whole render area, so that must be the pass's own.
    let fits_area = pass.area == first.area
        || (!resolves(pass) && first.area.is_none_or(|outer| pass.area.is_some_and(|inner| outer.contains(inner))));

    Some(if graph.settings.optimize == Optimize::None || graph.settings.debugging.full_barriers {
        Separation::Disabled
    } else if !attachments(graph, first).map(identity).eq(attachments(graph, pass).map(identity))
        || layering(first) != layering(pass)
        || rates(first) != rates(pass)
    {
        Separation::OtherAttachments
    } else if attachments(graph, pass).any(clears) {
        Separation::Clears
    } else if resolves(last) {
        Separation::AfterResolve
    } else if !fits_area {
        Separation::OtherViewport
    } else if (first.flags | pass.flags).contains(PassFlags::OWN_RENDERING)
        || graph.replays(first) != graph.replays(pass)
        || first.convention() != pass.convention()
    {
        Separation::OtherRecording
    } else if starts_writing_depth()
        || graph.uses_of(pass).iter().any(|usage| !usage.role.is_attachment() && conflicts(usage))
    {
        Separation::NeedsBarrier
    } else {
        return None;
    })
}

/// A pass that only tests depth can go on in a render pass that writes it, in that one's layout. The first pass's use
/// stands for the whole render pass, so it takes on a resolve.
fn adopt_depth_access(graph: &mut Structure, first: &Pass, pass: &Pass) {
    let depth_of = |pass: &Pass| pass.uses.range().find(|&index| matches!(graph.uses[index].role, Role::Depth { .. }));
    let (Some(opening), Some(joining)) = (depth_of(first), depth_of(pass)) else { return };
    let access = graph.uses[opening].access | (graph.uses[joining].access & Access::DEPTH_RESOLVE);
    graph.uses[opening].access = access;
    graph.uses[joining].access = access;
}
