//! Makes copies vanish, by pointing their readers at their source.

use super::candidates::Candidates;
use super::flow::Flow;
use super::{Lowered, RewriteKind, Verdict};
use crate::declared::{Body, Contents, PassFlags, PassIndex, Role, Structure, Use};
use crate::resource::{Convention, Shape};

pub(super) fn forward_copies(graph: &mut Structure, candidates: &Candidates, flow: &Flow, lowered: &mut Lowered) {
    for (pass, candidate) in candidates.iter() {
        let Some(source) = candidate.copied().map(|usage| graph.uses[usage]) else { continue };
        let outcome = check(graph, flow, pass, &source, &graph.uses[candidate.write]);
        if outcome.is_ok() {
            let readers: Vec<_> = flow.readers(graph, graph.uses[candidate.write].resource, pass).collect();
            for reader in readers {
                let usage = &mut graph.uses[reader.usage];
                (usage.resource, usage.range) = (source.resource, source.range);
            }
            graph[pass].flags |= PassFlags::FUSED;
            lowered.reasons.push((pass, "vanished: it only copies, so its readers read its source".into()));
        }
        let reason = outcome.err().unwrap_or("its readers read its source").into();
        lowered.verdicts.push(Verdict {
            kind: RewriteKind::Copy,
            pass,
            reader: None,
            is_done: outcome.is_ok(),
            reason,
        });
    }
}

/// Why what a pass writes must really be stored, whoever reads it.
pub(super) fn check_is_private(graph: &Structure, pass: PassIndex, target: &Use) -> Result<(), &'static str> {
    let resource = &graph[target.resource];
    if resource.external.is_some() {
        Err("the picture outlives the frame")
    } else if resource.is_dynamic() {
        Err("the picture has a dynamic size")
    } else if !resource.whole().is_single() {
        Err("the picture is one of a texture's levels or layers")
    } else if graph[pass].flags.contains(PassFlags::SIDE_EFFECT) {
        Err("the writer is marked as a side effect")
    } else {
        Ok(())
    }
}

fn check(graph: &Structure, flow: &Flow, copy: PassIndex, source: &Use, target: &Use) -> Result<(), &'static str> {
    check_is_private(graph, copy, target)?;
    let format = |usage| graph.view_of(usage).filter(|view| view.shape != Shape::Volume).map(|view| view.format);
    if format(source) != format(target) || !source.range.is_single() {
        return Err("it converts the format, or reads a texture with several levels");
    }
    for reader in flow.readers(graph, target.resource, copy) {
        let (pass, usage) = (&graph[reader.pass], &graph.uses[reader.usage]);
        let is_declarative = matches!(
            pass.body,
            Body::Kernel(_) | Body::Filter { .. } | Body::CopyTexture | Body::Blit { .. } | Body::Download(_)
        );
        let clashes = |other: &Use| other.resource == source.resource && other.access.layout() != usage.access.layout();
        if usage.contents != Contents::Read || usage.role != Role::Plain {
            return Err("a later pass draws over the copy");
        } else if usage.view.is_some() {
            return Err("a reader sees the copy in another format");
        } else if !is_declarative {
            return Err("a closure reads the copy");
        } else if pass.convention() != Convention::TopDown {
            // The source may allow no flipping blit, and a cube's face is never flipped.
            return Err("a reader needs the copy the other way up");
        } else if flow.changes(source.resource, copy, reader.pass) {
            return Err("the source changes while the copy is still needed");
        } else if graph.uses_of(pass).iter().any(clashes)
            || graph[source.resource].external.is_some_and(|external| !external.usage.contains(usage.access.usage()))
        {
            return Err("a reader cannot use the source in the way that it uses the copy");
        }
    }
    Ok(())
}
