//! Finds the mistakes in a frame. This runs once for each structure, so frames that repeat pay nothing.

use super::attachments::{check_attachments, mark_partial_writes, share_depth};
use super::cells::Cells;
use super::{Blame, Lowered};
use crate::backend::{Abilities, DeviceFacts, Load};
use crate::check::{check_depth_is_kept, check_desc, check_samplings, check_texture_binding};
use crate::declared::{Body, Contents, Pass, PassFlags, PassIndex, PassKind, Payload, Role, Structure, Use, Version};
use crate::error::ensure;
use crate::limits::{MAX_PASSES, MAX_RESOURCES, MAX_SUBRESOURCE_USES, MAX_SUBRESOURCES};
use crate::pipeline::Pipeline;
use crate::program::BindingKind;
use crate::resource::{Access, Format, Layout, Queue, Rect, Stages, Usage};
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Nothing,
    Data,
    /// Its writer was skipped, so its readers are too.
    Skipped,
}

#[derive(Clone, Copy)]
struct History {
    holds: Holds,
    written: Version,
    /// The last pass to use it, and how.
    used: Version,
    used_as: (Layout, Contents),
}

/// Checks what the user declared, marks the passes that are skipped, and notes which writes are partial.
pub(super) fn check_declaration(graph: &mut Structure, facts: &DeviceFacts, blame: Blame<'_>) -> Result<()> {
    check_resources(graph, facts, blame)?;
    super::histories::check_histories(graph, blame)?;
    let mut cells = Cells::new(graph, |resource| History {
        holds: if resource.starts_written() { Holds::Data } else { Holds::Nothing },
        written: Version::default(),
        used: Version::default(),
        used_as: (Layout::Undefined, Contents::Read),
    });
    for index in (0..graph.passes.len()).map(PassIndex::new) {
        let (pass, now) = (graph[index], Version(index.get() as u32 + 1));
        settle_loads(graph, &pass, &cells);
        share_depth(graph, &pass);
        let mut is_skipped = pass.area.is_some_and(Rect::is_empty);
        let is_idle = is_skipped;
        for usage in graph.uses_of(&pass) {
            is_skipped |= check_use(graph, usage, now, &mut cells, blame)
                .map_err(|error| blame.both(error, graph, &pass, usage.resource))?;
        }
        if pass.kind == PassKind::Raster && !is_skipped {
            check_attachments(graph, &pass, facts, blame)?;
            mark_partial_writes(graph, &pass);
        }
        graph[index].flags.set(PassFlags::SKIPPED, is_skipped);
        for usage in graph.uses_of(&pass).iter().filter(|usage| usage.contents.writes()) {
            for cell in cells.of(usage.resource, usage.range) {
                let cell = &mut cells[cell];
                // One camera with nothing to draw must not blank the target that it shares with others.
                let keeps = usage.contents != Contents::Replace
                    || (usage.role.is_target() && (is_idle || pass.area.is_some() || pass.slices.count > 0));
                cell.written = now;
                cell.holds =
                    if !is_skipped || (keeps && cell.holds == Holds::Data) { Holds::Data } else { Holds::Skipped };
            }
        }
    }
    Ok(())
}

/// A draw that leaves some texels alone keeps what its target holds, and clears a target that holds nothing.
#[inline]
fn settle_loads(graph: &mut Structure, pass: &Pass, cells: &Cells<History>) {
    for index in pass.uses.range() {
        let usage = graph.uses[index];
        let (Contents::Patch, Role::Color { value, .. }) = (usage.contents, usage.role) else { continue };
        // `check_use` refuses a range that is no part of the texture.
        let is_blank = graph[usage.resource].whole().contains(usage.range)
            && cells.values(usage.resource, usage.range).all(|cell| cell.holds == Holds::Nothing);
        let (contents, load) =
            if is_blank { (Contents::Replace, Load::Clear(())) } else { (Contents::Modify, Load::Keep) };
        graph.uses[index] = Use { contents, role: Role::Color { load, value }, ..usage };
    }
}

fn check_resources(graph: &Structure, facts: &DeviceFacts, blame: Blame<'_>) -> Result<()> {
    let (passes, resources) = (graph.passes.len(), graph.resources.len());
    ensure!(passes <= MAX_PASSES, Limit, "a frame has at most {MAX_PASSES} passes, not {passes}");
    ensure!(resources <= MAX_RESOURCES, Limit, "a frame has at most {MAX_RESOURCES} resources, not {resources}");
    let (mut subresources, mut last_checked) = (0, None);
    for resource in &graph.resources {
        if last_checked.replace(resource.desc) != Some(resource.desc) {
            check_desc(&resource.desc, facts).map_err(|error| blame.resource(error, graph, resource.origin))?;
        }
        if let Some(external) = resource.external.filter(|external| external.exit.is_some()) {
            let crosses = external.entry.queue == Queue::Compute
                || external.exit.is_some_and(|exit| exit.queue == Queue::Compute);
            if crosses && !graph.settings.has_compute_queue {
                let message = "it enters or leaves on the compute queue, but the frame is recorded for one queue only";
                return Err(blame.resource(Error::new(ErrorKind::Unsupported, message), graph, resource.origin));
            }
        }
        if let Some(external) = resource.external {
            let needed = Abilities::for_usage(external.usage - Usage::VIEWS);
            let states = external.entry.access | external.exit.map_or(Access::empty(), |exit| exit.access);
            let checked = facts.require(needed | Abilities::for_access(states));
            checked.map_err(|error| blame.resource(error, graph, resource.origin))?;
        }
        subresources += usize::from(resource.whole().mips) * usize::from(resource.whole().layers);
    }
    for &(resource, usage) in &graph.requests {
        facts.require(Abilities::for_usage(usage)).map_err(|error| blame.resource(error, graph, resource))?;
    }
    ensure!(
        subresources <= MAX_SUBRESOURCES,
        Limit,
        "a frame has at most {MAX_SUBRESOURCES} mip levels and layers in all, not {subresources}"
    );
    let uses: usize =
        graph.uses.iter().map(|usage| usize::from(usage.range.mips) * usize::from(usage.range.layers)).sum();
    ensure!(
        uses <= MAX_SUBRESOURCE_USES,
        Limit,
        "a frame's passes use at most {MAX_SUBRESOURCE_USES} mip levels and layers in all, not {uses}"
    );
    Ok(())
}

/// Says whether the use makes its pass be skipped.
#[inline]
fn check_use(
    graph: &Structure,
    usage: &Use,
    now: Version,
    cells: &mut Cells<History>,
    blame: Blame<'_>,
) -> Result<bool> {
    let (resource, range) = (&graph[usage.resource], usage.range);
    let whole = resource.whole();
    ensure!(
        whole.contains(range),
        Invalid,
        "it has {} mip level(s) and {} layer(s), so levels {:?} of layers {:?} are no part of it",
        whole.mips,
        whole.layers,
        range.mip_levels(),
        range.layer_indices()
    );
    let used_as = (resource.layout_for(usage.access), usage.contents);
    let mut is_skipped = resource.has_no_area();
    for cell in cells.of(usage.resource, range) {
        let cell = &mut cells[cell];
        let only_reads_again = cell.used_as == used_as && !usage.contents.writes();
        let agrees = cell.used != now || only_reads_again || usage.role == Role::Shared;
        ensure!(
            agrees,
            Conflict,
            "the pass uses it twice, in ways that exclude each other; write to another resource, mip level or layer"
        );
        if usage.role != Role::Shared {
            (cell.used, cell.used_as) = (now, used_as);
        }
        ensure!(
            usage.version >= cell.written,
            StaleHandle,
            "the handle is stale: use the one that pass \"{}\" returned",
            blame.0.pass(PassIndex::new(cell.written.0 as usize - 1))
        );
        if usage.contents.reads() {
            ensure!(
                cell.holds != Holds::Nothing || is_skipped,
                UnwrittenRead,
                "the pass reads it, but no pass writes it first"
            );
            is_skipped |= cell.holds == Holds::Skipped;
        }
    }
    Ok(is_skipped)
}

/// The rewriter reads the code of declarative passes by their interfaces, so the two must agree before it does.
pub(super) fn check_programs(graph: &Structure, payload: &Payload, blame: Blame<'_>) -> Result<()> {
    for pass in &graph.passes {
        if let Body::Kernel(index) = pass.body {
            let program = payload.kernels[index as usize].pipeline.program();
            program.check().map_err(|error| blame.pass(error, pass))?;
        }
    }
    Ok(())
}

/// Checks that the device, and the resources that exist already, can do what the rewritten frame asks.
pub(super) fn check_against_device(
    graph: &Structure,
    payload: &Payload,
    lowered: &Lowered,
    facts: &DeviceFacts,
    blame: Blame<'_>,
) -> Result<()> {
    // A filter's needs are those of the kernels that replace it.
    for pass in graph.passes.iter().filter(|pass| !pass.is_skipped() && !matches!(pass.body, Body::Filter { .. })) {
        if pass.kind == PassKind::Compute && !facts.compute {
            return Err(blame.pass(Error::new(ErrorKind::Unsupported, "the device has no compute shaders"), pass));
        }
        for usage in graph.uses_of(pass) {
            check_usage(graph, pass, usage, facts).map_err(|error| blame.both(error, graph, pass, usage.resource))?;
        }
        if let Body::Kernel(index) = pass.body {
            let kernel = &graph.kernels[index as usize];
            check_kernel(graph, pass, kernel.bindings, lowered.pipeline(kernel.source, payload), facts, blame)?;
        }
    }
    Ok(())
}

#[inline]
fn check_usage(graph: &Structure, pass: &Pass, usage: &Use, facts: &DeviceFacts) -> Result<()> {
    let (resource, mut needed) = (&graph[usage.resource], usage.access.usage());
    facts.require(Abilities::for_access(usage.access))?;
    let needs_graphics = Access::of_stages(Stages::all() - Stages::DISPATCHED)
        | Access::VERTICES
        | Access::INDICES
        | Access::SHADING_RATE;
    ensure!(
        !pass.flags.contains(PassFlags::ASYNC) || !usage.access.intersects(needs_graphics),
        Invalid,
        "the compute queue has no {:?}",
        usage.access & needs_graphics
    );
    ensure!(
        facts.compute || !needed.contains(Usage::STORAGE),
        Unsupported,
        "the device has no storage images or buffers"
    );
    ensure!(facts.indirect || !needed.contains(Usage::INDIRECT), Unsupported, "the device has no indirect draws");
    let misplaced = match resource.texture() {
        Some(_) => needed - Usage::BY_FORMAT,
        None => needed & (Usage::BY_FORMAT - Usage::BUFFER),
    };
    let kind = if resource.texture().is_some() { "texture" } else { "buffer" };
    ensure!(misplaced.is_empty(), Invalid, "a {kind} cannot be used for {misplaced:?}");
    if let Some(desc) = resource.texture() {
        // Stencil beside a depth is sampled on the terms of their format.
        let desc = desc.format(usage.view.filter(|view| !view.is_depth()).unwrap_or(desc.format));
        let lacking = needed - facts.format(desc.format).usage;
        ensure!(lacking.is_empty(), UnsupportedFormat, "the device cannot use {:?} for {lacking:?}", desc.format);
        ensure!(
            desc.samples == 1 || !needed.contains(Usage::STORAGE),
            Unsupported,
            "a multisampled texture cannot be a storage image"
        );
    }
    if let (Some(view), Some(desc)) = (usage.view, resource.texture())
        && usage.role != Role::Shared
    {
        check_view(desc.format, view, needed, facts)?;
        needed.set(Usage::VIEWS, !view.is_depth());
    }
    let lacking = resource.external.map_or(Usage::empty(), |external| needed - external.usage);
    ensure!(lacking.is_empty(), MissingUsage, "it was made without {lacking:?}");
    Ok(())
}

fn check_view(format: Format, view: Format, needed: Usage, facts: &DeviceFacts) -> Result<()> {
    ensure!(format.can_be_viewed_as(view), Invalid, "{format:?} cannot be seen as {view:?}");
    ensure!(!needed.intersects(Usage::COPY), Invalid, "a transfer takes it in its own format, not as {view:?}");
    ensure!(
        !view.is_depth() || needed == Usage::SAMPLED,
        Invalid,
        "the stencil of {format:?} can only be sampled alone"
    );
    facts.require(Abilities::FORMAT_VIEWS)
}

fn check_kernel(
    graph: &Structure,
    pass: &Pass,
    bindings: crate::declared::Span,
    pipeline: &Pipeline,
    facts: &DeviceFacts,
    blame: Blame<'_>,
) -> Result<()> {
    let (program, uses) = (pipeline.program(), graph.uses_of(pass));
    let check_pipeline = || {
        let name = program.name();
        ensure!(
            program.is_compute() == (pass.kind == PassKind::Compute),
            Binding,
            "\"{name}\" is the wrong kind of program for a {:?} pass",
            pass.kind
        );
        ensure!(
            pipeline.vertices().is_empty(),
            Binding,
            "\"{name}\" takes vertex buffers, which a full-screen pass has none of"
        );
        match uses.iter().find(|usage| matches!(usage.role, Role::Depth { .. })) {
            Some(depth) => check_depth_is_kept(pipeline, graph.target_of(pass).formats.depth(), depth.access.layout()),
            None => Ok(()),
        }
    };
    check_pipeline().map_err(|error| blame.pass(error, pass))?;
    for (binding, bound) in program.interface().bindings.iter().zip(&graph.bindings[bindings.range()]) {
        let Some(bound) = bound else {
            if binding.stages.is_empty() {
                continue;
            }
            return Err(
                blame.pass(Error::new(ErrorKind::Binding, format!("nothing is bound to \"{}\"", binding.name)), pass)
            );
        };
        if binding.kind == BindingKind::Sampler {
            continue;
        }
        let usage = &uses[bound.use_offset as usize];
        if let Some(desc) = graph.seen_by(usage) {
            check_texture_binding(binding, &desc, usage.range, &bound.sampler, facts)
                .map_err(|error| blame.both(error, graph, pass, usage.resource))?;
        }
    }
    let bound = &graph.bindings[bindings.range()];
    let texture_at = |index: usize| graph.seen_by(uses.get(bound[index]?.use_offset as usize)?);
    let sampler_at = |index: usize| Some(bound[index]?.sampler);
    check_samplings(program, texture_at, sampler_at, facts).map_err(|error| blame.pass(error, pass))
}
