//! Opens the render pass of a step.

use smallvec::SmallVec;

use super::site::Site;
use crate::Result;
use crate::backend::{
    ClearColor, ColorAttachment, DepthAttachment, DepthResolve, Device, Load, Rendering, ShadingRate,
};
use crate::declared::{Pass, Role};
use crate::pipeline::TargetFormats;

fn with_value<T>(load: Load<()>, value: impl FnOnce() -> T) -> Load<T> {
    match load {
        Load::Clear(()) => Load::Clear(value()),
        Load::Keep => Load::Keep,
        Load::Overwrite => Load::Overwrite,
    }
}

/// The step's first pass says how the attachments start, and its last what becomes of them.
#[inline]
pub(super) fn begin(
    first: &Site<'_>,
    last: &Pass,
    stores: &[bool],
    clears: &[ClearColor],
    device: &mut impl Device,
) -> Result<()> {
    let mut colors = SmallVec::<[ColorAttachment; TargetFormats::MAX_COLORS]>::new();
    let mut depth_attachment = None;
    let mut shading_rate = None;
    for usage in first.uses {
        match usage.role {
            Role::Color { load, value } => {
                let load = with_value(load, || clears[value as usize]);
                colors.push(ColorAttachment { view: first.view(usage, usage.range), load, store: true, resolve: None });
            }
            Role::Depth { depth, stencil, value } => {
                let (far, reference) = clears[value as usize].depth_stencil();
                let (depth, stencil) = (with_value(depth, || far), with_value(stencil, || reference));
                depth_attachment = Some(DepthAttachment {
                    view: first.view(usage, usage.range),
                    depth,
                    stencil,
                    store: true,
                    resolve: None,
                });
            }
            Role::ShadingRate { tile } => {
                shading_rate = Some(ShadingRate { view: first.view(usage, usage.range), tile: tile.map(u32::from) });
            }
            Role::Plain | Role::Shared | Role::Resolve { .. } | Role::DepthResolve { .. } => {}
        }
    }
    let (graph, mut next_color) = (first.frame.graph, 0);
    for (usage, &store) in graph.uses_of(last).iter().zip(&stores[last.uses.range()]) {
        match usage.role {
            Role::Color { .. } => {
                colors[next_color].store = store;
                next_color += 1;
            }
            Role::Depth { .. } => depth_attachment.iter_mut().for_each(|attachment| attachment.store = store),
            Role::Resolve { location } => colors[usize::from(location)].resolve = Some(first.view(usage, usage.range)),
            Role::DepthResolve { depth, stencil } => {
                let resolve = DepthResolve { view: first.view(usage, usage.range), depth, stencil };
                depth_attachment.iter_mut().for_each(|attachment| attachment.resolve = Some(resolve));
            }
            Role::Plain | Role::Shared | Role::ShadingRate { .. } => {}
        }
    }
    let (area, replays) = (first.stored(first.area()), graph.replays(first.pass));
    device.begin_rendering(&Rendering {
        colors: &colors,
        depth: depth_attachment,
        formats: first.target.formats,
        size: first.target.size,
        layers: first.target.layers,
        first_slice: first.pass.slices.first,
        shading_rate,
        area,
        replays,
    })
}
