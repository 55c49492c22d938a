//! The ways in which the GPU uses a resource.

use super::{Layout, Stages, Usage};

bitflags::bitflags! {
    /// A set of accesses, each a pipeline stage and what it does to memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Access: u64 {
        /// The vertex shader samples.
        const VERTEX_SAMPLE = 1;
        /// The fragment shader samples.
        const FRAGMENT_SAMPLE = 1 << 1;
        /// The compute shader samples.
        const COMPUTE_SAMPLE = 1 << 2;
        /// A tessellation shader samples.
        const TESSELLATION_SAMPLE = 1 << 3;
        /// The geometry shader samples.
        const GEOMETRY_SAMPLE = 1 << 4;
        /// The task shader samples.
        const TASK_SAMPLE = 1 << 5;
        /// The mesh shader samples.
        const MESH_SAMPLE = 1 << 6;
        /// A ray tracing shader samples.
        const RAY_TRACING_SAMPLE = 1 << 7;
        /// The vertex shader reads a uniform buffer.
        const VERTEX_UNIFORM = 1 << 8;
        /// The fragment shader reads a uniform buffer.
        const FRAGMENT_UNIFORM = 1 << 9;
        /// The compute shader reads a uniform buffer.
        const COMPUTE_UNIFORM = 1 << 10;
        /// A tessellation shader reads a uniform buffer.
        const TESSELLATION_UNIFORM = 1 << 11;
        /// The geometry shader reads a uniform buffer.
        const GEOMETRY_UNIFORM = 1 << 12;
        /// The task shader reads a uniform buffer.
        const TASK_UNIFORM = 1 << 13;
        /// The mesh shader reads a uniform buffer.
        const MESH_UNIFORM = 1 << 14;
        /// A ray tracing shader reads a uniform buffer.
        const RAY_TRACING_UNIFORM = 1 << 15;
        /// The vertex shader reads storage.
        const VERTEX_READ = 1 << 16;
        /// The fragment shader reads storage.
        const FRAGMENT_READ = 1 << 17;
        /// The compute shader reads storage.
        const COMPUTE_READ = 1 << 18;
        /// A tessellation shader reads storage.
        const TESSELLATION_READ = 1 << 19;
        /// The geometry shader reads storage.
        const GEOMETRY_READ = 1 << 20;
        /// The task shader reads storage.
        const TASK_READ = 1 << 21;
        /// The mesh shader reads storage.
        const MESH_READ = 1 << 22;
        /// A ray tracing shader reads storage.
        const RAY_TRACING_READ = 1 << 23;
        /// The vertex shader writes storage.
        const VERTEX_WRITE = 1 << 24;
        /// The fragment shader writes storage.
        const FRAGMENT_WRITE = 1 << 25;
        /// The compute shader writes storage.
        const COMPUTE_WRITE = 1 << 26;
        /// A tessellation shader writes storage.
        const TESSELLATION_WRITE = 1 << 27;
        /// The geometry shader writes storage.
        const GEOMETRY_WRITE = 1 << 28;
        /// The task shader writes storage.
        const TASK_WRITE = 1 << 29;
        /// The mesh shader writes storage.
        const MESH_WRITE = 1 << 30;
        /// A ray tracing shader writes storage.
        const RAY_TRACING_WRITE = 1 << 31;
        /// The vertex shader traces rays through an acceleration structure.
        const VERTEX_TRACE = 1 << 32;
        /// The fragment shader traces rays through an acceleration structure.
        const FRAGMENT_TRACE = 1 << 33;
        /// The compute shader traces rays through an acceleration structure.
        const COMPUTE_TRACE = 1 << 34;
        /// A tessellation shader traces rays through an acceleration structure.
        const TESSELLATION_TRACE = 1 << 35;
        /// The geometry shader traces rays through an acceleration structure.
        const GEOMETRY_TRACE = 1 << 36;
        /// The task shader traces rays through an acceleration structure.
        const TASK_TRACE = 1 << 37;
        /// The mesh shader traces rays through an acceleration structure.
        const MESH_TRACE = 1 << 38;
        /// A ray tracing shader traces rays through an acceleration structure.
        const RAY_TRACING_TRACE = 1 << 39;
        /// Vertex attributes are fetched.
        const VERTICES = 1 << 40;
        /// Indices are fetched.
        const INDICES = 1 << 41;
        /// The arguments of a draw or dispatch are fetched.
        const INDIRECT = 1 << 42;
        /// A colour attachment is loaded, blended or stored, or any attachment is resolved into.
        const COLOR_ATTACHMENT = 1 << 43;
        /// Depth and stencil are tested and written.
        const DEPTH_ATTACHMENT = 1 << 44;
        /// Depth and stencil are only tested.
        const DEPTH_TEST = 1 << 45;
        /// Depth and stencil are tested, and only stencil is written.
        const STENCIL_ONLY = 1 << 46;
        /// Depth and stencil are tested, and only depth is written.
        const DEPTH_ONLY = 1 << 47;
        /// A resolve reads the samples of depth and stencil.
        const DEPTH_RESOLVE = 1 << 48;
        /// A copy or blit reads.
        const COPY_READ = 1 << 49;
        /// A copy, blit or clear writes.
        const COPY_WRITE = 1 << 50;
        /// The CPU reads.
        const HOST_READ = 1 << 51;
        /// Any command reads.
        const ANY_READ = 1 << 52;
        /// Any command reads or writes.
        const ANY_WRITE = 1 << 53;
        /// The build of an acceleration structure reads geometry or instances.
        const BUILD_INPUT = 1 << 54;
        /// A build, update, copy or query reads an acceleration structure.
        const BUILD_READ = 1 << 55;
        /// A build, update or copy writes an acceleration structure.
        const BUILD_WRITE = 1 << 56;
        /// A build reads and writes its scratch space.
        const BUILD_SCRATCH = 1 << 57;
        /// Ray tracing reads a shader binding table.
        const BINDING_TABLE = 1 << 58;
        /// Conditional rendering reads its condition.
        const CONDITION = 1 << 59;
        /// The rasteriser reads a shading-rate image.
        const SHADING_RATE = 1 << 60;
    }
}

impl Access {
    /// Sampling, by any stage.
    pub const SAMPLES: Self = Self::sample(Stages::all());
    /// Reads and writes of storage, by any stage.
    pub const STORAGE: Self = Self::storage_read(Stages::all()).union(Self::STORAGE_WRITES);
    /// Writes to storage, by any stage.
    pub const STORAGE_WRITES: Self = Self::storage_write(Stages::all());
    /// Every access to an attachment.
    pub const ATTACHMENTS: Self = Self::ATTACHMENT_WRITES.union(Self::DEPTH_TEST).union(Self::DEPTH_RESOLVE);
    /// Every access that changes memory.
    pub const WRITES: Self = Self::STORAGE_WRITES
        .union(Self::ATTACHMENT_WRITES)
        .union(Self::COPY_WRITE)
        .union(Self::BUILD_WRITE)
        .union(Self::BUILD_SCRATCH)
        .union(Self::ANY_WRITE);
    /// Every access of an acceleration structure's build.
    pub const BUILDS: Self =
        Self::BUILD_INPUT.union(Self::BUILD_READ).union(Self::BUILD_WRITE).union(Self::BUILD_SCRATCH);

    const ATTACHMENT_WRITES: Self =
        Self::COLOR_ATTACHMENT.union(Self::DEPTH_ATTACHMENT).union(Self::STENCIL_ONLY).union(Self::DEPTH_ONLY);

    // Each kind of shader access has eight bits, in the order of `Stages`.
    const fn by(self, stages: Stages) -> Self {
        Self::from_bits_retain(self.bits() * stages.bits() as u64)
    }

    /// These stages sample.
    pub const fn sample(stages: Stages) -> Self {
        Self::VERTEX_SAMPLE.by(stages)
    }

    /// These stages read a uniform buffer.
    pub const fn uniform(stages: Stages) -> Self {
        Self::VERTEX_UNIFORM.by(stages)
    }

    /// These stages read storage.
    pub const fn storage_read(stages: Stages) -> Self {
        Self::VERTEX_READ.by(stages)
    }

    /// These stages write storage.
    pub const fn storage_write(stages: Stages) -> Self {
        Self::VERTEX_WRITE.by(stages)
    }

    /// These stages trace rays through an acceleration structure.
    pub const fn trace(stages: Stages) -> Self {
        Self::VERTEX_TRACE.by(stages)
    }

    /// All that these stages can do.
    pub const fn of_stages(stages: Stages) -> Self {
        let reads = Self::sample(stages).union(Self::uniform(stages)).union(Self::storage_read(stages));
        reads.union(Self::storage_write(stages)).union(Self::trace(stages))
    }

    /// Whether any of them changes memory.
    pub const fn writes(self) -> bool {
        self.intersects(Self::WRITES)
    }

    #[inline]
    pub(crate) fn usage(self) -> Usage {
        const NEEDS: [(Access, Usage); 15] = [
            (Access::SAMPLES, Usage::SAMPLED),
            (Access::STORAGE, Usage::STORAGE),
            (Access::ATTACHMENTS, Usage::ATTACHMENT),
            (Access::COPY_READ, Usage::COPY_SOURCE),
            (Access::COPY_WRITE, Usage::COPY_DESTINATION),
            (Access::VERTICES, Usage::VERTEX),
            (Access::INDICES, Usage::INDEX),
            (Access::INDIRECT, Usage::INDIRECT),
            (Access::uniform(Stages::all()), Usage::UNIFORM),
            (Access::trace(Stages::all()).union(Access::BUILD_READ).union(Access::BUILD_WRITE), Usage::STRUCTURE),
            (Access::BUILD_INPUT, Usage::BUILD_INPUT),
            (Access::BUILD_SCRATCH, Usage::BUILD_SCRATCH),
            (Access::BINDING_TABLE, Usage::BINDING_TABLE),
            (Access::CONDITION, Usage::CONDITION),
            (Access::SHADING_RATE, Usage::SHADING_RATE),
        ];
        NEEDS
            .iter()
            .fold(Usage::empty(), |all, &(access, usage)| if self.intersects(access) { all | usage } else { all })
    }

    /// The layout that a texture needs for one declared use.
    #[inline]
    pub(crate) fn layout(self) -> Layout {
        if Self::SAMPLES.contains(self) {
            Layout::ReadOnly
        } else if self == Self::COLOR_ATTACHMENT {
            Layout::Attachment
        } else {
            self.rarer_layout()
        }
    }

    #[inline]
    fn rarer_layout(self) -> Layout {
        if self.intersects(Self::STORAGE.union(Self::ANY_READ).union(Self::ANY_WRITE)) {
            Layout::General
        } else if self.intersects(Self::COLOR_ATTACHMENT.union(Self::DEPTH_ATTACHMENT)) {
            Layout::Attachment
        } else if self == Self::COPY_READ {
            Layout::CopySource
        } else if self == Self::COPY_WRITE {
            Layout::CopyDestination
        } else if self == Self::SHADING_RATE {
            Layout::ShadingRate
        } else if self.contains(Self::STENCIL_ONLY) {
            Layout::DepthReadOnly
        } else if self.contains(Self::DEPTH_ONLY) {
            Layout::StencilReadOnly
        } else if Self::SAMPLES.union(Self::ATTACHMENTS).contains(self) {
            Layout::ReadOnly
        } else {
            Layout::General
        }
    }
}
