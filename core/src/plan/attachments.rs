//! Checks that the attachments of a raster pass go together, and settles what the pass does to them.

use smallvec::SmallVec;

use super::Blame;
use crate::backend::{Abilities, DeviceFacts, Load, ResolveMode};
use crate::check::Size;
use crate::declared::{Body, Contents, Pass, PassFlags, PassKind, Role, Slices, Structure, Use};
use crate::error::ensure;
use crate::pipeline::TargetFormats;
use crate::resource::{Access, Encoding, Format, Rect, Shape, TextureDesc};
use crate::{Error, ErrorKind, Result};

fn view_desc(graph: &Structure, usage: &Use) -> TextureDesc {
    graph.view_of(usage).expect("attachments are textures")
}

/// Lets a pass sample one half of its depth attachment while it writes the other.
pub(super) fn share_depth(graph: &mut Structure, pass: &Pass) {
    let is_written_depth = |usage: &Use| matches!(usage.role, Role::Depth { .. }) && usage.access.writes();
    let Some(index) = graph.uses_of(pass).iter().position(is_written_depth) else { return };
    let attachment = graph.uses_of(pass)[index];
    let Role::Depth { depth, stencil, .. } = attachment.role else { return };
    if pass.kind != PassKind::Raster || view_desc(graph, &attachment).format.encoding() != Encoding::DepthStencil {
        return;
    }
    let uses = &mut graph.uses[pass.uses.range()];
    let samples_it = |usage: &Use| {
        (usage.resource, usage.range) == (attachment.resource, attachment.range)
            && Access::SAMPLES.contains(usage.access)
    };
    let samples = |view| uses.iter().any(|usage| samples_it(usage) && usage.view == view);
    let may_write_depth = attachment.access.contains(Access::DEPTH_ATTACHMENT);
    let written = match (samples(None), samples(Some(Format::Stencil8))) {
        (true, false) if depth == Load::Keep => Access::STENCIL_ONLY,
        (false, true) if stencil == Load::Keep && may_write_depth => Access::DEPTH_ONLY,
        // Either nothing is shared, or the uses exclude each other and will be refused.
        _ => return,
    };
    let sampling: Access = uses.iter().filter(|usage| samples_it(usage)).map(|usage| usage.access).collect();
    let access = (attachment.access - Access::DEPTH_ATTACHMENT) | written | sampling;
    for usage in uses.iter_mut().filter(|usage| samples_it(usage)) {
        (usage.role, usage.access) = (Role::Shared, access);
    }
    uses[index].access = access;
}

pub(super) fn check_attachments(graph: &Structure, pass: &Pass, facts: &DeviceFacts, blame: Blame<'_>) -> Result<()> {
    let uses = graph.uses_of(pass);
    let Some(first) = uses.iter().find(|usage| usage.role.is_target()) else {
        return Err(blame.pass(Error::new(ErrorKind::Invalid, "a raster pass needs an attachment"), pass));
    };
    let first = view_desc(graph, first);
    let mut seen =
        Seen { pass, facts, first, colors: SmallVec::new(), depth: None, has_depth: false, has_rates: false };
    for usage in uses {
        let checked = match usage.role {
            Role::Plain | Role::Shared => continue,
            Role::ShadingRate { tile } => seen.add_shading_rate(view_desc(graph, usage), tile.map(u32::from)),
            _ => seen.add_target(usage, view_desc(graph, usage)),
        };
        checked.map_err(|error| blame.both(error, graph, pass, usage.resource))?;
    }
    let has_volume =
        || uses.iter().any(|usage| usage.role.is_target() && view_desc(graph, usage).shape == Shape::Volume);
    let check_pass = || {
        let is_native = matches!(pass.body, Body::Native(_) | Body::Parallel(_));
        let opens_its_own = pass.flags.contains(PassFlags::OWN_RENDERING);
        ensure!(is_native || !opens_its_own, Invalid, "only a native pass can open its own render pass");
        ensure!(is_native || !seen.has_rates, Invalid, "only a native pass can have a shading-rate image");
        ensure!(pass.slices.count == 0 || has_volume(), Invalid, "the pass names slices, but draws to no volume");
        Ok(())
    };
    check_pass().map_err(|error| blame.pass(error, pass))
}

/// The attachments that have been checked so far.
struct Seen<'a> {
    pass: &'a Pass,
    facts: &'a DeviceFacts,
    first: TextureDesc,
    /// The format of each colour attachment, and of the depth, until it is resolved.
    colors: SmallVec<[Option<Format>; TargetFormats::MAX_COLORS]>,
    depth: Option<Format>,
    has_depth: bool,
    has_rates: bool,
}

impl Seen<'_> {
    fn add_target(&mut self, usage: &Use, desc: TextureDesc) -> Result<()> {
        let (first, format) = (self.first, desc.format);
        self.check_layers(desc)?;
        let is_alike = (desc.width, desc.height, self.layers_of(desc))
            == (first.width, first.height, self.layers_of(first))
            && (usage.role.is_resolve() || desc.samples == first.samples);
        ensure!(is_alike, SizeMismatch, "it is {}, but the pass's first attachment is {}", Size(desc), Size(first));
        let is_depth = matches!(usage.role, Role::Depth { .. } | Role::DepthResolve { .. });
        let kind = if is_depth { "depth" } else { "colour" };
        ensure!(format.is_depth() == is_depth, Invalid, "{format:?} cannot be a {kind} attachment");
        ensure!(
            format.has_stencil() || !usage.access.contains(Access::STENCIL_ONLY),
            Invalid,
            "{format:?} has no stencil"
        );

        match usage.role {
            Role::Depth { .. } => {
                ensure!(!self.has_depth, Invalid, "a pass has one depth attachment");
                (self.depth, self.has_depth) = (Some(format), true);
            }
            Role::Resolve { location } => {
                let source = self.colors.get_mut(usize::from(location)).and_then(Option::take);
                self.check_resolve(source, desc)?;
            }
            Role::DepthResolve { depth, stencil } => {
                let source = self.depth.take();
                self.check_resolve(source, desc)?;
                self.check_modes(format, depth, stencil)?;
            }
            _ => self.colors.push(Some(format)),
        }
        let max_colors = TargetFormats::MAX_COLORS.min(self.facts.limits.color_attachments as usize);
        ensure!(self.colors.len() <= max_colors, Limit, "a pass has at most {max_colors} colour attachments");
        check_viewport(self.pass, desc)
    }

    fn layers_of(&self, desc: TextureDesc) -> u32 {
        if desc.shape == Shape::Volume { self.pass.slices.count.into() } else { desc.layers }
    }

    fn check_layers(&self, desc: TextureDesc) -> Result<()> {
        let (flags, facts, layers) = (self.pass.flags, self.facts, self.layers_of(desc));
        let takes_layers = flags.intersects(PassFlags::LAYERED | PassFlags::MULTIVIEW | PassFlags::OWN_RENDERING);
        ensure!(
            desc.mips == 1 && (layers <= 1 || takes_layers),
            Invalid,
            "an attachment is one layer of one mip level, not {}; use .mip(n) and .layer(n), or make the pass layered() \
            or multiview()",
            Size(desc)
        );
        if desc.shape == Shape::Volume {
            let Slices { first, count } = self.pass.slices;
            let end = u32::from(first) + u32::from(count);
            ensure!(count > 0, Invalid, "it is a volume, so say which slices() the pass draws to");
            ensure!(end <= desc.depth, Invalid, "it has {} slices, so {first}..{end} are no part of it", desc.depth);
            facts.require(Abilities::VOLUME_SLICES)?;
        }
        if flags.contains(PassFlags::MULTIVIEW) {
            facts.require(Abilities::MULTIVIEW)?;
            let most = facts.limits.views.min(u32::BITS);
            ensure!(layers <= most, Limit, "the device draws at most {most} views, not {layers}");
        } else if layers > 1 {
            facts.require(Abilities::LAYERED)?;
            let most = facts.limits.attachment_layers;
            ensure!(layers <= most, Limit, "the device draws to at most {most} layers, not {layers}");
        }
        Ok(())
    }

    fn check_resolve(&self, source: Option<Format>, target: TextureDesc) -> Result<()> {
        ensure!(self.first.samples > 1 && target.samples == 1, Invalid, "a resolve turns several samples into one");
        ensure!(source == Some(target.format), Invalid, "an attachment is resolved once, into its own format");
        Ok(())
    }

    fn check_modes(&self, format: Format, depth: ResolveMode, stencil: ResolveMode) -> Result<()> {
        let offered = &self.facts.depth_resolves;
        let halves = [
            ("depth", format.has_depth(), depth, &offered.depth),
            ("stencil", format.has_stencil(), stencil, &offered.stencil),
        ];
        for (half, is_present, mode, modes) in halves {
            ensure!(
                !is_present || modes.contains(&mode),
                Unsupported,
                "the device resolves {half} by {modes:?}, not by {mode:?}"
            );
        }
        let differ = format.encoding() == Encoding::DepthStencil && depth != stencil;
        ensure!(offered.can_differ || !differ, Unsupported, "the device resolves depth and stencil only in one mode");
        Ok(())
    }

    fn add_shading_rate(&mut self, desc: TextureDesc, tile: [u32; 2]) -> Result<()> {
        ensure!(!self.has_rates, Invalid, "a pass has one shading-rate image");
        self.has_rates = true;
        self.facts.require(Abilities::SHADING_RATE)?;
        let [least, most] = self.facts.limits.shading_rate_tiles;
        let is_offered =
            (0..2).all(|axis| tile[axis].is_power_of_two() && (least[axis]..=most[axis]).contains(&tile[axis]));
        ensure!(is_offered, Limit, "a shading-rate tile is a power of two from {least:?} to {most:?}, not {tile:?}");
        let is_plain = desc.mips == 1 && desc.samples == 1 && desc.shape != Shape::Volume;
        let has_layers = desc.layers == 1 || desc.layers == self.layers_of(self.first);
        ensure!(is_plain && has_layers, Invalid, "{} is no shading-rate image for {}", Size(desc), Size(self.first));
        check_rates_cover(desc, tile, self.first)
    }
}

fn check_viewport(pass: &Pass, desc: TextureDesc) -> Result<()> {
    let Some(area) = pass.area else { return Ok(()) };
    let fits = Rect::new(0, 0, desc.width, desc.height).contains(area);
    ensure!(fits, Invalid, "the viewport {area:?} does not lie within {}", Size(desc));
    Ok(())
}

fn check_rates_cover(rates: TextureDesc, tile: [u32; 2], target: TextureDesc) -> Result<()> {
    let covers = rates.width >= target.width.div_ceil(tile[0]) && rates.height >= target.height.div_ceil(tile[1]);
    ensure!(covers, SizeMismatch, "{} tiles of {tile:?} do not cover {}", Size(rates), Size(target));
    Ok(())
}

/// A pass that is confined to a viewport, or to some slices, keeps the rest of its targets.
pub(super) fn mark_partial_writes(graph: &mut Structure, pass: &Pass) {
    let is_part = |area: Rect| graph.has_dynamic_use(pass) || [area.width, area.height] != graph.target_of(pass).size;
    let is_cropped = pass.area.is_some_and(is_part);
    if !is_cropped && pass.slices.count == 0 {
        return;
    }
    for index in pass.uses.range() {
        let usage = graph.uses[index];
        if usage.role.is_target() && usage.contents == Contents::Replace {
            let skips_slices = view_desc(graph, &usage).depth > pass.slices.count.max(1).into();
            if is_cropped || skips_slices {
                graph.uses[index].contents = Contents::Patch;
            }
        }
    }
}
