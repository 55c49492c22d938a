//! The state that a resource is in between two accesses.

use super::Access;

/// How a texture's memory is arranged for an access. Back ends without layouts ignore it, and buffers have none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Layout {
    /// The contents are not kept.
    #[default]
    Undefined,
    /// For storage images, and anything else.
    General,
    /// For a colour attachment, or a depth attachment that is written.
    Attachment,
    /// For sampling, and for depth that is only tested.
    ReadOnly,
    /// For copying from.
    CopySource,
    /// For copying to.
    CopyDestination,
    /// For showing in a window.
    Present,
    /// For an attachment whose stencil is written, while its depth is tested and may be sampled.
    DepthReadOnly,
    /// For an attachment whose depth is written, while its stencil is tested and may be sampled.
    StencilReadOnly,
    /// For a shading-rate image.
    ShadingRate,
}

impl Layout {
    /// Whether an attachment's depth can be written in it.
    pub const fn writes_depth(self) -> bool {
        !matches!(self, Self::ReadOnly | Self::DepthReadOnly)
    }

    /// Whether an attachment's stencil can be written in it.
    pub const fn writes_stencil(self) -> bool {
        !matches!(self, Self::ReadOnly | Self::StencilReadOnly)
    }
}

/// One of the device's queues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Queue {
    /// The queue that does everything.
    #[default]
    Main,
    /// The second queue, for async compute.
    Compute,
}

impl Queue {
    /// The other queue.
    #[must_use]
    pub const fn other(self) -> Self {
        match self {
            Self::Main => Self::Compute,
            Self::Compute => Self::Main,
        }
    }
}

/// An imported resource's state at the edge of a frame.
///
/// On entry, `access` is what the host did last, or the stage at which it waits for a semaphore.
/// On exit, it is what the host does next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct State {
    /// The accesses on the host's side.
    pub access: Access,
    /// A texture's layout. `Undefined` says, on entry, that it holds nothing; on exit, that any layout will do.
    pub layout: Layout,
    /// The queue that owns the resource.
    pub queue: Queue,
}

impl State {
    /// A swapchain image whose acquire semaphore is awaited at the colour attachment stage.
    pub const ACQUIRED: Self = Self::new(Access::COLOR_ATTACHMENT, Layout::Undefined);
    /// A swapchain image that is presented next.
    pub const PRESENT: Self = Self::new(Access::empty(), Layout::Present);
    /// A texture that fragment shaders sample.
    pub const SAMPLED: Self = Self::new(Access::FRAGMENT_SAMPLE, Layout::ReadOnly);
    /// A resource that the host may use in any way.
    pub const ANY: Self = Self::new(Access::ANY_WRITE, Layout::General);

    /// A state on the main queue.
    pub const fn new(access: Access, layout: Layout) -> Self {
        Self { access, layout, queue: Queue::Main }
    }

    /// The same on another queue.
    #[must_use]
    pub const fn on(self, queue: Queue) -> Self {
        Self { queue, ..self }
    }
}
