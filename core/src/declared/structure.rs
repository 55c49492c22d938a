//! All of a frame that shapes its plan. Two frames with equal structures share one.

use std::ops::{Index, IndexMut, Range};

use crate::backend::{Load, ResolveMode, ResourceDesc};
use crate::options::{Debugging, Optimize};
use crate::pipeline::TargetFormats;
use crate::resource::{
    Access, Convention, Filter, Format, IdentityKey, Layout, Rect, ResourceIndex, Sampler, State, Subresources,
    TextureDesc, Usage, Version,
};
use crate::rewriter_slot::Provider;

/// A pass's place in its frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PassIndex(u32);

impl PassIndex {
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn get(self) -> usize {
        self.0 as usize
    }
}

macro_rules! indexed_by {
    ($name:ident, $field:ident, $item:ty) => {
        impl Index<$name> for Structure {
            type Output = $item;

            fn index(&self, index: $name) -> &$item {
                &self.$field[index.get()]
            }
        }

        impl IndexMut<$name> for Structure {
            fn index_mut(&mut self, index: $name) -> &mut $item {
                &mut self.$field[index.get()]
            }
        }
    };
}

indexed_by!(ResourceIndex, resources, Resource);
indexed_by!(PassIndex, passes, Pass);

/// A run of items in one of the flat vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Resource {
    pub desc: ResourceDesc,
    /// `None` for a transient.
    pub external: Option<External>,
    /// The declared resource that this one is, or stands in for.
    pub origin: ResourceIndex,
}

impl Resource {
    /// As `==`, with a texture's description compared as three words.
    #[inline(always)]
    fn is_same(&self, other: &Self) -> bool {
        let Self { desc, external, origin } = self;
        let has_same_desc = match (desc, &other.desc) {
            (ResourceDesc::Texture(ours), ResourceDesc::Texture(theirs)) => ours.packed() == theirs.packed(),
            (ours, theirs) => ours == theirs,
        };
        has_same_desc && *external == other.external && *origin == other.origin
    }

    pub fn texture(&self) -> Option<&TextureDesc> {
        match &self.desc {
            ResourceDesc::Texture(desc) => Some(desc),
            ResourceDesc::Buffer(_) => None,
        }
    }

    pub fn whole(&self) -> Subresources {
        self.texture().map_or(Subresources::FIRST, TextureDesc::whole)
    }

    /// Whether it is a texture with no texels, such as a minimised window's. Passes that use one are skipped.
    pub fn has_no_area(&self) -> bool {
        self.texture().is_some_and(TextureDesc::is_empty)
    }

    pub fn is_dynamic(&self) -> bool {
        self.texture().is_some_and(|desc| desc.most().is_some())
    }

    /// The same at the most that a dynamic size may be.
    pub fn at_most(&self) -> Self {
        self.texture().map_or(*self, |desc| Self { desc: ResourceDesc::Texture(desc.at_most()), ..*self })
    }

    /// Whether there is something to read in it before any pass has run. A buffer of no bytes is whole as it is.
    pub fn starts_written(&self) -> bool {
        self.desc == ResourceDesc::Buffer(0) || self.external.is_some_and(|external| external.is_written)
    }

    pub fn layout_for(&self, access: Access) -> Layout {
        self.texture().map_or(Layout::General, |_| access.layout())
    }
}

/// An imported or persistent resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct External {
    pub usage: Usage,
    pub entry: State,
    /// `None` lets the plan leave it in any one state.
    pub exit: Option<State>,
    pub convention: Convention,
    pub is_written: bool,
}

/// What a use does to what the subresources hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    Read,
    /// Reads and writes.
    Modify,
    /// Writes a part, and keeps the rest if there is any.
    Patch,
    Replace,
}

impl Contents {
    pub fn reads(self) -> bool {
        matches!(self, Self::Read | Self::Modify)
    }

    pub fn writes(self) -> bool {
        self != Self::Read
    }
}

/// A use's place in a render pass. `value` is an index into `Payload::clears`, if the attachment may be cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Color {
        load: Load<()>,
        value: u32,
    },
    Depth {
        depth: Load<()>,
        stencil: Load<()>,
        value: u32,
    },
    Resolve {
        location: u8,
    },
    DepthResolve {
        depth: ResolveMode,
        stencil: ResolveMode,
    },
    ShadingRate {
        tile: [u8; 2],
    },
    /// Set by the planner: it samples the half of the depth attachment that the pass does not write. That attachment's
    /// use has its access too, and stands for both.
    Shared,
}

impl Role {
    pub fn is_attachment(self) -> bool {
        matches!(self, Self::Color { .. } | Self::Depth { .. })
    }

    pub fn is_resolve(self) -> bool {
        matches!(self, Self::Resolve { .. } | Self::DepthResolve { .. })
    }

    /// Whether the pass's viewport and slices confine it.
    pub fn is_target(self) -> bool {
        self.is_attachment() || self.is_resolve()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Use {
    pub resource: ResourceIndex,
    pub version: Version,
    pub range: Subresources,
    /// The format that a texture is seen in, unless that is its own.
    pub view: Option<Format>,
    pub access: Access,
    pub contents: Contents,
    pub role: Role,
}

impl Use {
    /// A use that the planner adds, after versions were checked.
    pub fn added(resource: ResourceIndex, range: Subresources, access: Access) -> Self {
        let contents = if access.writes() { Contents::Replace } else { Contents::Read };
        Self { resource, version: Version::default(), range, view: None, access, contents, role: Role::Plain }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PassKind {
    Raster,
    Compute,
    Copy,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct PassFlags: u16 {
        const SIDE_EFFECT = 1;
        const ASYNC = 1 << 1;
        const OWN_RENDERING = 1 << 2;
        const BOTTOM_UP = 1 << 3;
        /// Set by the planner: it uses a texture with no area, or what such a pass would have written.
        const SKIPPED = 1 << 4;
        /// Set by the planner: it was culled once, and stays so.
        const UNREAD = 1 << 5;
        /// Set by the planner: another pass does its work.
        const FUSED = 1 << 6;
        /// It reads the arguments of indirect commands.
        const INDIRECT = 1 << 7;
        const LAYERED = 1 << 8;
        const MULTIVIEW = 1 << 9;
    }
}

/// What a pass does. A bare number is an index into the frame's list of such things.
/// A transfer reads its first use and writes its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Body {
    Empty,
    Encode(u32),
    Portable(u32),
    Native(u32),
    Parallel(u32),
    Kernel(u32),
    Filter {
        radii: [u16; 2],
        is_signed: bool,
        weights: u32,
    },
    CopyTexture,
    Blit {
        filter: Filter,
        flip: bool,
    },
    /// These two index `Payload::slices`; a copy has its destination right after its source.
    CopyBuffer(u32),
    FillBuffer {
        slice: u32,
        word: u32,
    },
    Clear(u32),
    /// A buffer is filled with the word.
    Poison(u32),
    Upload(u32),
    Download(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pass {
    pub kind: PassKind,
    pub flags: PassFlags,
    pub uses: Span,
    pub area: Option<Rect>,
    pub slices: Slices,
    pub body: Body,
    /// The declared pass that this one is, or serves.
    pub origin: PassIndex,
}

/// The slices that a pass draws to, of its attachments that are volumes. By default there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slices {
    pub first: u16,
    pub count: u16,
}

impl Pass {
    #[inline]
    pub fn new(kind: PassKind, uses: Span, body: Body, origin: PassIndex) -> Self {
        Self { kind, flags: PassFlags::empty(), uses, area: None, slices: Slices::default(), body, origin }
    }

    pub fn convention(&self) -> Convention {
        if self.flags.contains(PassFlags::BOTTOM_UP) { Convention::BottomUp } else { Convention::TopDown }
    }

    pub fn is_skipped(&self) -> bool {
        self.flags.intersects(PassFlags::SKIPPED | PassFlags::FUSED)
    }
}

/// The formats and size of a pass's attachments.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub formats: TargetFormats,
    pub size: [u32; 2],
    pub layers: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KernelSource {
    /// An index into `Payload::kernels`.
    Declared(u32),
    /// An index into `Plan::generated`.
    Generated(u32),
}

/// One full-screen draw or one dispatch, with no closure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kernel {
    pub pipeline: IdentityKey,
    pub source: KernelSource,
    /// One entry for each of the program's bindings.
    pub bindings: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KernelBinding {
    /// Counted from the pass's first use. A separate sampler has none.
    pub use_offset: u32,
    pub sampler: Sampler,
    /// For a buffer, an index into `Payload::slices`.
    pub slice: u32,
}

/// Whether passes run as compute where they can, and on whose word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Promotes {
    ByHost,
    ByProbe,
    NotByHost,
    NotByProbe,
    #[default]
    NotYet,
    Cannot,
}

impl Promotes {
    pub fn is_on(self) -> bool {
        matches!(self, Self::ByHost | Self::ByProbe)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PlanSettings {
    pub optimize: Optimize,
    pub debugging: Debugging,
    pub promotes: Promotes,
    /// A plan that was made with one rewriter does not serve the next.
    pub rewriter: Provider,
    pub waits_for_kernels: bool,
    pub has_compute_queue: bool,
    pub records_in_parallel: bool,
}

/// A history that was asked for again in the same frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Revisit {
    /// Its side that this frame writes.
    pub next: ResourceIndex,
    /// How many passes had been declared by then.
    pub version: Version,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Structure {
    pub settings: PlanSettings,
    pub passes: Vec<Pass>,
    pub resources: Vec<Resource>,
    pub uses: Vec<Use>,
    pub kernels: Vec<Kernel>,
    pub bindings: Vec<Option<KernelBinding>>,
    pub revisits: Vec<Revisit>,
    /// Whether any resource has a dynamic size.
    pub is_dynamic: bool,
    /// What the host wants transients made for, beyond what their passes need.
    pub requests: Vec<(ResourceIndex, Usage)>,
}

impl Structure {
    /// A switched effect changes the counts, and a resize the first few resources, so those are compared first.
    pub fn is_same(&self, other: &Self) -> bool {
        let mut pairs = self.resources.iter().zip(&other.resources);
        self.is_like(other, || self.resources.len() == other.resources.len() && pairs.all(|(a, b)| a.is_same(b)))
    }

    /// Whether the two differ in nothing but their dynamic sizes.
    #[cold]
    pub fn is_resized(&self, other: &Self) -> bool {
        self.is_like(other, || {
            self.resources.iter().map(Resource::at_most).eq(other.resources.iter().map(Resource::at_most))
        })
    }

    #[inline(always)]
    fn is_like(&self, other: &Self, has_like_resources: impl FnOnce() -> bool) -> bool {
        let Self { settings, passes, resources: _, uses, kernels, bindings, revisits, is_dynamic: _, requests } = self;
        (passes.len(), uses.len(), settings) == (other.passes.len(), other.uses.len(), &other.settings)
            && has_like_resources()
            // The rest of a declared kernel follows from the pipelines of those before it.
            && kernels.iter().map(|kernel| kernel.pipeline).eq(other.kernels.iter().map(|kernel| kernel.pipeline))
            && *passes == other.passes
            && *uses == other.uses
            && *bindings == other.bindings
            && *revisits == other.revisits
            && *requests == other.requests
    }

    pub fn clear(&mut self) {
        self.passes.clear();
        self.resources.clear();
        self.uses.clear();
        self.kernels.clear();
        self.bindings.clear();
        self.revisits.clear();
        self.requests.clear();
        self.is_dynamic = false;
    }

    #[inline]
    pub fn uses_of(&self, pass: &Pass) -> &[Use] {
        &self.uses[pass.uses.range()]
    }

    /// All of a texture, in the format that a use sees.
    pub fn seen_by(&self, usage: &Use) -> Option<TextureDesc> {
        let desc = self[usage.resource].texture()?;
        Some(desc.format(usage.view.unwrap_or(desc.format)))
    }

    /// The part of a texture that a use sees.
    pub fn view_of(&self, usage: &Use) -> Option<TextureDesc> {
        let desc = self.seen_by(usage)?;
        let [width, height, depth] = desc.extent(usage.range.mip);
        Some(TextureDesc { width, height, depth, layers: usage.range.layers.into(), mips: usage.range.mips, ..desc })
    }

    /// Whether a pass uses a texture of dynamic size.
    pub fn has_dynamic_use(&self, pass: &Pass) -> bool {
        self.is_dynamic && self.uses_of(pass).iter().any(|usage| self[usage.resource].is_dynamic())
    }

    pub fn add_uses(&mut self, uses: impl IntoIterator<Item = Use>) -> Span {
        let start = self.uses.len();
        self.uses.extend(uses);
        Span::new(start..self.uses.len())
    }

    pub fn add_stand_in(&mut self, desc: ResourceDesc, origin: ResourceIndex) -> ResourceIndex {
        self.resources.push(Resource { desc, external: None, origin });
        ResourceIndex::new(self.resources.len() - 1)
    }

    pub fn target_of(&self, pass: &Pass) -> Target {
        let mut target = Target { formats: TargetFormats::NONE, size: [0; 2], layers: 1 };
        if pass.kind == PassKind::Raster {
            for usage in self.uses_of(pass).iter().filter(|usage| usage.role.is_attachment()) {
                if let Some(desc) = self.view_of(usage) {
                    target.formats.add(desc.format, desc.samples);
                    target.size = [desc.width, desc.height];
                    target.layers = usage.range.layers.max(pass.slices.count);
                }
            }
        }
        if pass.flags.contains(PassFlags::MULTIVIEW) {
            target.formats.views = target.layers.try_into().unwrap_or(u8::MAX);
        }
        target
    }

    /// Whether the back end records this pass apart from the others, and replays it.
    #[inline]
    pub fn replays(&self, pass: &Pass) -> bool {
        self.settings.records_in_parallel && matches!(pass.body, Body::Parallel(_))
    }
}
