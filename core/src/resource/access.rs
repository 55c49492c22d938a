//! The ways in which the GPU uses a resource.

use super::Stages;

bitflags::bitflags! {
    /// What a resource must be created for. It is inferred for transient resources.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Usage: u16 {
        /// Sampled by shaders.
        const SAMPLED = 1;
        /// A storage image or buffer.
        const STORAGE = 1 << 1;
        /// A colour or depth attachment.
        const ATTACHMENT = 1 << 2;
        /// Read by copies, blits and read-backs.
        const COPY_SOURCE = 1 << 3;
        /// Written by copies, blits and uploads.
        const COPY_DESTINATION = 1 << 4;
        /// A vertex buffer.
        const VERTEX = 1 << 5;
        /// An index buffer.
        const INDEX = 1 << 6;
        /// Holds the arguments of draws and dispatches.
        const INDIRECT = 1 << 7;
        /// A uniform buffer.
        const UNIFORM = 1 << 8;
    }
}

impl Usage {
    /// All that a texture can have.
    pub const TEXTURE: Self = Self::SAMPLED.union(Self::STORAGE).union(Self::ATTACHMENT).union(Self::COPY);
    /// All that a buffer can have.
    pub const BUFFER: Self = Self::all().difference(Self::SAMPLED).difference(Self::ATTACHMENT);
    /// Both sides of a copy.
    pub const COPY: Self = Self::COPY_SOURCE.union(Self::COPY_DESTINATION);
}

bitflags::bitflags! {
    /// A set of accesses, each a pipeline stage and what it does to memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Access: u32 {
        /// The vertex shader samples.
        const VERTEX_SAMPLE = 1;
        /// The fragment shader samples.
        const FRAGMENT_SAMPLE = 1 << 1;
        /// The compute shader samples.
        const COMPUTE_SAMPLE = 1 << 2;
        /// The vertex shader reads a uniform buffer.
        const VERTEX_UNIFORM = 1 << 3;
        /// The fragment shader reads a uniform buffer.
        const FRAGMENT_UNIFORM = 1 << 4;
        /// The compute shader reads a uniform buffer.
        const COMPUTE_UNIFORM = 1 << 5;
        /// The vertex shader reads storage.
        const VERTEX_READ = 1 << 6;
        /// The fragment shader reads storage.
        const FRAGMENT_READ = 1 << 7;
        /// The compute shader reads storage.
        const COMPUTE_READ = 1 << 8;
        /// The vertex shader writes storage.
        const VERTEX_WRITE = 1 << 9;
        /// The fragment shader writes storage.
        const FRAGMENT_WRITE = 1 << 10;
        /// The compute shader writes storage.
        const COMPUTE_WRITE = 1 << 11;
        /// Vertex attributes are fetched.
        const VERTICES = 1 << 12;
        /// Indices are fetched.
        const INDICES = 1 << 13;
        /// The arguments of a draw or dispatch are fetched.
        const INDIRECT = 1 << 14;
        /// A colour attachment is loaded, blended, stored or resolved into.
        const COLOR_ATTACHMENT = 1 << 15;
        /// Depth and stencil are tested and written.
        const DEPTH_ATTACHMENT = 1 << 16;
        /// Depth and stencil are only tested.
        const DEPTH_TEST = 1 << 17;
        /// A copy or blit reads.
        const COPY_READ = 1 << 18;
        /// A copy, blit or clear writes.
        const COPY_WRITE = 1 << 19;
        /// The CPU reads.
        const HOST_READ = 1 << 20;
        /// Any command reads.
        const ANY_READ = 1 << 21;
        /// Any command reads or writes.
        const ANY_WRITE = 1 << 22;
    }
}

impl Access {
    /// Writes to storage, by any stage.
    pub const STORAGE_WRITES: Self = Self::storage_write(Stages::all());
    /// Every access that changes memory.
    pub const WRITES: Self = Self::STORAGE_WRITES
        .union(Self::COLOR_ATTACHMENT)
        .union(Self::DEPTH_ATTACHMENT)
        .union(Self::COPY_WRITE)
        .union(Self::ANY_WRITE);

    pub(crate) const SAMPLES: Self = Self::sample(Stages::all());
    pub(crate) const STORAGE: Self = Self::storage_read(Stages::all()).union(Self::STORAGE_WRITES);
    pub(crate) const ATTACHMENTS: Self = Self::COLOR_ATTACHMENT.union(Self::DEPTH_ATTACHMENT).union(Self::DEPTH_TEST);

    // Each kind of shader access has three bits, in the order of `Stages`.
    const fn by(self, stages: Stages) -> Self {
        Self::from_bits_retain(self.bits() * stages.intersection(Stages::all()).bits() as u32)
    }

    pub(crate) const fn sample(stages: Stages) -> Self {
        Self::VERTEX_SAMPLE.by(stages)
    }

    pub(crate) const fn uniform(stages: Stages) -> Self {
        Self::VERTEX_UNIFORM.by(stages)
    }

    pub(crate) const fn storage_read(stages: Stages) -> Self {
        Self::VERTEX_READ.by(stages)
    }

    pub(crate) const fn storage_write(stages: Stages) -> Self {
        Self::VERTEX_WRITE.by(stages)
    }

    /// Whether any of them changes memory.
    pub const fn writes(self) -> bool {
        self.intersects(Self::WRITES)
    }

    #[inline]
    pub(crate) fn usage(self) -> Usage {
        const NEEDS: [(Access, Usage); 9] = [
            (Access::SAMPLES, Usage::SAMPLED),
            (Access::STORAGE, Usage::STORAGE),
            (Access::ATTACHMENTS, Usage::ATTACHMENT),
            (Access::COPY_READ, Usage::COPY_SOURCE),
            (Access::COPY_WRITE, Usage::COPY_DESTINATION),
            (Access::VERTICES, Usage::VERTEX),
            (Access::INDICES, Usage::INDEX),
            (Access::INDIRECT, Usage::INDIRECT),
            (Access::uniform(Stages::all()), Usage::UNIFORM),
        ];
        NEEDS
            .iter()
            .fold(Usage::empty(), |all, &(access, usage)| if self.intersects(access) { all | usage } else { all })
    }

    /// The layout that a texture needs for one declared use.
    #[inline]
    pub(crate) fn layout(self) -> Layout {
        if self.intersects(Self::STORAGE) {
            Layout::General
        } else if self.intersects(Self::COLOR_ATTACHMENT.union(Self::DEPTH_ATTACHMENT)) {
            Layout::Attachment
        } else if self.contains(Self::COPY_READ) {
            Layout::CopySource
        } else if self.contains(Self::COPY_WRITE) {
            Layout::CopyDestination
        } else {
            Layout::ReadOnly
        }
    }
}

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
