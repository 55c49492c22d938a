//! The arguments of commands. All are checked before a back end sees them.

use std::ops::Range;

use super::{BufferId, ResolveMode, ResourceId, TextureId};
use crate::pipeline::TargetFormats;
use crate::resource::{Access, ClearColor, Convention, Filter, Format, Layout, Queue, Rect, Sampler, Subresources};

/// Part of a texture, and the layout that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct View {
    /// The texture.
    pub texture: TextureId,
    /// The part.
    pub range: Subresources,
    /// The layout.
    pub layout: Layout,
    /// The format that it is seen in, unless that is the texture's own. Only [`Abilities::FORMAT_VIEWS`] brings one, and
    /// never in a transfer.
    ///
    /// [`Abilities::FORMAT_VIEWS`]: super::Abilities::FORMAT_VIEWS
    pub format: Option<Format>,
}

impl View {
    /// A view of each of its mip levels.
    #[inline]
    pub(crate) fn levels(self) -> impl Iterator<Item = Self> {
        self.range.mip_levels().map(move |mip| Self { range: Subresources { mip, mips: 1, ..self.range }, ..self })
    }
}

/// Part of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Slice {
    /// The buffer.
    pub buffer: BufferId,
    /// Where the part starts.
    pub offset: u64,
    /// Its size. A slice that is bound may be empty, and then starts at 0. One that is copied or launched never is.
    pub bytes: u64,
}

/// One half of handing a resource from one queue to the other. Both halves name the same range and layouts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handover {
    /// The selected queue gives the resource up, after `before`.
    Release,
    /// The selected queue takes it over, for `after`.
    Acquire,
}

/// Makes the accesses `after` wait for the accesses `before`, and changes a texture's layout between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Barrier<R = ResourceId> {
    /// The resource.
    pub resource: R,
    /// The part of a texture.
    pub range: Subresources,
    /// What must finish. Only the writes among these need flushing.
    pub before: Access,
    /// What must wait.
    pub after: Access,
    /// The layout before.
    pub from: Layout,
    /// The layout after.
    pub to: Layout,
    /// Set when the resource changes queue.
    pub handover: Option<Handover>,
}

impl<R> Barrier<R> {
    #[inline]
    pub(crate) fn on(&self, resource: ResourceId) -> Barrier {
        let &Self { range, before, after, from, to, handover, .. } = self;
        Barrier { resource, range, before, after, from, to, handover }
    }
}

/// A barrier on all memory. It covers writes that went through another resource at the same address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemoryBarrier {
    /// What must finish.
    pub before: Access,
    /// What must wait.
    pub after: Access,
}

/// What an attachment holds when a pass starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Load<T> {
    /// This value. An integer format takes the whole part of a colour's numbers, or the nearest that it holds.
    Clear(T),
    /// What earlier passes left.
    Keep,
    /// Anything: the pass writes every texel.
    Overwrite,
}

/// A colour attachment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColorAttachment {
    /// One mip level.
    pub view: View,
    /// What the area holds at the start.
    pub load: Load<ClearColor>,
    /// Whether the result is needed afterwards.
    pub store: bool,
    /// Where the area's samples are averaged into at the end. It has the same size and format.
    pub resolve: Option<View>,
}

/// A depth and stencil attachment. Its layout says which of the two are written. The others may be sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DepthAttachment {
    /// One mip level.
    pub view: View,
    /// The area's depth at the start.
    pub depth: Load<f32>,
    /// The area's stencil at the start, if the format has any.
    pub stencil: Load<u8>,
    /// Whether the result is needed afterwards.
    pub store: bool,
    /// What becomes of the area's samples at the end.
    pub resolve: Option<DepthResolve>,
}

/// A resolve of depth and stencil. Only the modes of those that the format has count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DepthResolve {
    /// Where to. It has the attachment's size and format.
    pub view: View,
    /// For depth.
    pub depth: ResolveMode,
    /// For stencil.
    pub stencil: ResolveMode,
}

/// The shading-rate image of a render pass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShadingRate {
    /// One mip level, with one layer or as many as the attachments.
    pub view: View,
    /// The width and height of the tile that each texel stands for.
    pub tile: [u32; 2],
}

/// A render pass. The viewport and the scissor start as `area`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rendering<'a> {
    /// The colour attachments, by location.
    pub colors: &'a [ColorAttachment],
    /// The depth attachment.
    pub depth: Option<DepthAttachment>,
    /// Their formats.
    pub formats: TargetFormats,
    /// Their width and height.
    pub size: [u32; 2],
    /// How many layers or slices each has. In a multiview pass, `formats` gives the same number as its views.
    pub layers: u16,
    /// The first slice of each attachment that is a volume.
    pub first_slice: u16,
    /// The shading-rate image.
    pub shading_rate: Option<ShadingRate>,
    /// The texels that may change, with `y` counted from row 0.
    pub area: Rect,
    /// Whether it holds nothing but [`Backend::replay`](super::Backend::replay) calls.
    pub replays: bool,
}

/// What is bound to one of a program's bindings. The binding says in which shape a view is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Nothing: no stage uses the binding.
    Nothing,
    /// A texture to sample. For one with no sampler of its own, only the view counts.
    Sampled(View, Sampler),
    /// A sampler with no texture of its own.
    Sampler(Sampler),
    /// A storage image.
    Image(View),
    /// A uniform or storage buffer. In an empty one, the shader must see an array of length 0.
    Buffer(Slice),
}

/// A draw or a dispatch, with the pipeline and resources bound last. The first instance is always 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Launch {
    /// Draws vertices.
    Draw {
        /// Which vertices.
        vertices: Range<u32>,
        /// How many instances.
        instances: u32,
    },
    /// Draws indexed vertices.
    DrawIndexed {
        /// Which indices.
        indices: Range<u32>,
        /// Added to each index.
        base_vertex: i32,
        /// How many instances.
        instances: u32,
    },
    /// One draw for each 16 bytes of arguments.
    DrawIndirect(Slice),
    /// One indexed draw for each 20 bytes of arguments.
    DrawIndexedIndirect(Slice),
    /// Runs this many work groups.
    Dispatch([u32; 3]),
    /// Runs the number of work groups in 12 bytes of arguments.
    DispatchIndirect(Slice),
}

impl Launch {
    /// Whether it is indirect, with an empty list of arguments.
    #[inline]
    pub(crate) fn has_no_arguments(&self) -> bool {
        match self {
            Self::DrawIndirect(slice) | Self::DrawIndexedIndirect(slice) | Self::DispatchIndirect(slice) => {
                slice.bytes == 0
            }
            Self::Draw { .. } | Self::DrawIndexed { .. } | Self::Dispatch(_) => false,
        }
    }
}

/// Indirect draws, of which the GPU reads how many to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CountedDraws {
    /// Those of the most draws, as in [`Launch::DrawIndirect`] or [`Launch::DrawIndexedIndirect`].
    pub arguments: Slice,
    /// One word.
    pub count: Slice,
    /// Whether the draws are indexed.
    pub is_indexed: bool,
}

impl CountedDraws {
    /// The size of one draw's arguments.
    pub fn stride(&self) -> u32 {
        if self.is_indexed { 20 } else { 16 }
    }

    /// The most draws. A greater count is taken as this.
    pub fn most(&self) -> u32 {
        (self.arguments.bytes / u64::from(self.stride())) as u32
    }
}

/// A transfer. A view in it is one mip level, of any number of layers. Texels in bytes and buffers are tightly
/// packed, from row 0, and never of depth with stencil. Only `ClearTexture` takes a multisampled view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transfer<'a> {
    /// Copies between views of one size and format.
    Texture {
        /// What is read.
        from: View,
        /// What is written.
        to: View,
    },
    /// Scales and converts between views with equally many layers, through linear colour.
    /// For a volume, `to` is the mip level after `from` in the same texture.
    Blit {
        /// What is read.
        from: View,
        /// What is written.
        to: View,
        /// How texels are combined.
        filter: Filter,
        /// Whether the rows are reversed.
        flip: bool,
    },
    /// Copies between slices of one size.
    Buffer {
        /// What is read.
        from: Slice,
        /// What is written.
        to: Slice,
    },
    /// Fills a view from a buffer.
    BufferToTexture(Slice, View),
    /// Copies a view into a buffer. If that has [`Memory::Readback`](super::Memory), the CPU must get to see it.
    TextureToBuffer(View, Slice),
    /// Fills a view from the CPU.
    UploadTexture(&'a [u8], View),
    /// Fills a slice from the CPU.
    UploadBuffer(&'a [u8], Slice),
    /// Fills a view with one value.
    ClearTexture(View, ClearColor),
    /// Fills a slice with a word. Its offset and size are multiples of 4.
    FillBuffer(Slice, u32),
}

/// The `n`th [`Device::signal`](super::Device::signal) on a queue in this frame, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signal(pub u32);

/// Where a native pass runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NativeSetup {
    /// The convention that its code follows.
    pub convention: Convention,
    /// The queue that it runs on.
    pub queue: Queue,
    /// The formats and area of the render pass that is open around it.
    pub rendering: Option<(TargetFormats, Rect)>,
    /// Whether it has declared the arguments of indirect draws or dispatches.
    pub is_indirect: bool,
}
