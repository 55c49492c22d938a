//! Fills each transient before its first use, so that a pass that leaves texels unwritten shows.

use super::cells::Cells;
use super::{Culling, Fate};
use crate::backend::{DeviceFacts, Load};
use crate::check::check_clear;
use crate::declared::{Body, Contents, Pass, PassFlags, PassKind, Resource, Role, Structure, Use};
use crate::resource::{Access, Format, Usage};

pub(super) fn poison(graph: &mut Structure, culling: &Culling, facts: &DeviceFacts) {
    let can_clear =
        |format: Format| check_clear(format).is_ok() && facts.format(format).usage.contains(Usage::COPY_DESTINATION);
    let can_fill = |resource: &Resource| {
        resource.external.is_none() && resource.texture().is_none_or(|desc| can_clear(desc.format))
    };
    let mut is_waiting: Vec<bool> = graph.resources.iter().map(can_fill).collect();
    let mut holds_poison = Cells::new(graph, can_fill);
    // All ones are a NaN. But as a count they keep a GPU drawing for years, and as an index they can fault it.
    let mut words = vec![u32::MAX; graph.resources.len()];
    let steering = Access::INDIRECT | Access::INDICES | Access::BUILDS | Access::BINDING_TABLE;
    for usage in graph.uses.iter().filter(|usage| usage.access.intersects(steering)) {
        words[usage.resource.get()] = 0;
    }
    for (pass, &fate) in std::mem::take(&mut graph.passes).into_iter().zip(&culling.fates) {
        for index in pass.uses.range().filter(|_| fate == Fate::Runs) {
            let Use { resource, range, .. } = graph.uses[index];
            if std::mem::take(&mut is_waiting[resource.get()]) {
                let uses = graph.add_uses([Use::added(resource, graph[resource].whole(), Access::COPY_WRITE)]);
                graph.passes.push(Pass::new(PassKind::Copy, uses, Body::Poison(words[resource.get()]), pass.origin));
            }
            if holds_poison.values(resource, range).any(|&holds| holds) {
                holds_poison.fill(resource, range, false);
                keep_contents(&mut graph.uses[index]);
            }
        }
        // A culled pass's writes could now seem to show through a patch.
        let flags = if fate == Fate::Unread { pass.flags | PassFlags::UNREAD } else { pass.flags };
        graph.passes.push(Pass { flags, ..pass });
    }
}

fn keep_contents(usage: &mut Use) {
    let keep = |load: Load<()>| if load == Load::Overwrite { Load::Keep } else { load };
    if usage.contents == Contents::Replace {
        usage.contents = Contents::Patch;
    }
    let role = match usage.role {
        Role::Color { load, value } => Role::Color { load: keep(load), value },
        Role::Depth { depth, stencil, value } => Role::Depth { depth: keep(depth), stencil: keep(stencil), value },
        other => other,
    };
    // The pass now loads the poison, so that must be there even if nothing needs the attachment afterwards.
    if std::mem::replace(&mut usage.role, role) != role {
        usage.contents = Contents::Modify;
    }
}
