//! Lets top-down and bottom-up passes share pictures.
//!
//! A transient is stored the way its first pass wants it. A pass that wants a picture the other way up gets a twin,
//! and a flipping blit goes wherever one of the two is needed while only the other is current.

use super::Blame;
use super::cells::{Cells, singles};
use crate::backend::DeviceFacts;
use crate::check::check_blit;
use crate::declared::{Body, Pass, PassIndex, PassKind, ResourceIndex, Structure, Use};
use crate::error::ensure;
use crate::resource::{Access, Convention, Filter, Shape, Subresources};
use crate::{Result, declared::Contents};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Home,
    Twin,
}

#[derive(Clone, Copy, Default)]
struct Picture {
    home: Option<Convention>,
    twin: Option<ResourceIndex>,
    last_user: Option<PassIndex>,
}

struct Flipper<'a> {
    pictures: Vec<Picture>,
    /// The side that lacks what the other holds.
    outdated: Cells<Option<Side>>,
    facts: &'a DeviceFacts,
}

pub(super) fn orient(graph: &mut Structure, facts: &DeviceFacts, blame: Blame<'_>) -> Result<()> {
    let homes = || graph.resources.iter().map(|resource| resource.external.map(|external| external.convention));
    if graph.passes.iter().all(|pass| pass.convention() == Convention::TopDown)
        && homes().all(|home| home != Some(Convention::BottomUp))
    {
        return Ok(());
    }
    let mut flipper = Flipper {
        pictures: homes().map(|home| Picture { home, ..Picture::default() }).collect(),
        outdated: Cells::new(graph, |resource| {
            resource.external.filter(|external| external.is_written).map(|_| Side::Twin)
        }),
        facts,
    };
    for pass in std::mem::take(&mut graph.passes) {
        for index in pass.uses.range().filter(|_| !pass.is_skipped()) {
            let usage = graph.uses[index];
            graph.uses[index].resource = flipper
                .redirect(graph, &pass, usage)
                .map_err(|error| blame.both(error, graph, &pass, usage.resource))?;
        }
        graph.passes.push(pass);
    }
    for resource in (0..flipper.pictures.len()).map(ResourceIndex::new) {
        if let (Some(_), Some(origin)) = (graph[resource].external, flipper.pictures[resource.get()].last_user) {
            flipper
                .refresh(graph, origin, resource, graph[resource].whole(), Side::Home)
                .map_err(|error| blame.resource(error, graph, resource))?;
        }
    }
    Ok(())
}

impl Flipper<'_> {
    /// The resource that the pass should really use.
    fn redirect(&mut self, graph: &mut Structure, pass: &Pass, usage: Use) -> Result<ResourceIndex> {
        // Cube faces and volumes are addressed by direction and position, alike in both conventions.
        if !graph[usage.resource].texture().is_some_and(|desc| matches!(desc.shape, Shape::Flat | Shape::Array)) {
            return Ok(usage.resource);
        }
        let picture = &mut self.pictures[usage.resource.get()];
        picture.last_user = Some(pass.origin);
        let is_home = *picture.home.get_or_insert(pass.convention()) == pass.convention();
        let (side, other) = if is_home { (Side::Home, Side::Twin) } else { (Side::Twin, Side::Home) };
        if usage.contents != Contents::Replace {
            self.refresh(graph, pass.origin, usage.resource, usage.range, side)?;
        }
        if usage.contents.writes() {
            self.outdated.fill(usage.resource, usage.range, Some(other));
        }
        Ok(if is_home { usage.resource } else { self.twin(graph, usage.resource) })
    }

    fn twin(&mut self, graph: &mut Structure, resource: ResourceIndex) -> ResourceIndex {
        *self.pictures[resource.get()]
            .twin
            .get_or_insert_with(|| graph.add_stand_in(graph[resource].desc, graph[resource].origin))
    }

    fn refresh(
        &mut self,
        graph: &mut Structure,
        origin: PassIndex,
        resource: ResourceIndex,
        range: Subresources,
        side: Side,
    ) -> Result<()> {
        let is_outdated = |range| self.outdated.values(resource, range).all(|&outdated| outdated == Some(side));
        let ranges: Vec<_> =
            if is_outdated(range) { vec![range] } else { singles(range).filter(|&one| is_outdated(one)).collect() };
        for range in ranges {
            let desc = graph[resource].texture().expect("only textures are flipped");
            ensure!(
                desc.samples == 1,
                Unsupported,
                "a multisampled texture cannot be flipped; give all its passes one convention"
            );
            check_blit(desc, desc, Filter::Nearest, self.facts)?;
            let twin = self.twin(graph, resource);
            let (from, to) = if side == Side::Home { (twin, resource) } else { (resource, twin) };
            let uses =
                graph.add_uses([Use::added(from, range, Access::COPY_READ), Use::added(to, range, Access::COPY_WRITE)]);
            let body = Body::Blit { filter: Filter::Nearest, flip: true };
            graph.passes.push(Pass::new(PassKind::Copy, uses, body, origin));
            self.outdated.fill(resource, range, None);
        }
        Ok(())
    }
}
