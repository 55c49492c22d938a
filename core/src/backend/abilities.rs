//! The optional things that a device may be able to do.

use crate::resource::{Access, Stages, Usage};

bitflags::bitflags! {
    /// What a device can do beyond the basics. A frame that needs more is `Unsupported`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Abilities: u32 {
        /// Arrays of cube maps.
        const CUBE_ARRAYS = 1;
        /// Textures seen in another format, and stencil that is sampled.
        const FORMAT_VIEWS = 1 << 1;
        /// Attachments of several layers.
        const LAYERED = 1 << 2;
        /// `gl_Layer` in a vertex shader.
        const LAYER_OUTPUT = 1 << 3;
        /// Render passes that draw each layer as a view.
        const MULTIVIEW = 1 << 4;
        /// Slices of a volume as attachments.
        const VOLUME_SLICES = 1 << 5;
        /// Attachments of one pass that blend in different ways.
        const INDEPENDENT_BLEND = 1 << 6;
        /// Indirect draws whose count is in a buffer.
        const INDIRECT_COUNT = 1 << 7;
        /// `gl_DrawID`, `gl_BaseVertex`, `gl_BaseInstance`, and a first instance in indirect arguments.
        const DRAW_PARAMETERS = 1 << 8;
        /// Device addresses of buffers.
        const ADDRESSES = 1 << 9;
        /// Tessellation shaders.
        const TESSELLATION = 1 << 10;
        /// Geometry shaders.
        const GEOMETRY_SHADERS = 1 << 11;
        /// Task shaders.
        const TASK_SHADERS = 1 << 12;
        /// Mesh shaders.
        const MESH_SHADERS = 1 << 13;
        /// Building acceleration structures.
        const ACCELERATION_STRUCTURES = 1 << 14;
        /// Tracing rays from any shader.
        const RAY_QUERIES = 1 << 15;
        /// Ray tracing pipelines.
        const RAY_TRACING = 1 << 16;
        /// Conditional rendering by a word in a buffer.
        const CONDITIONS = 1 << 17;
        /// Shading-rate images.
        const SHADING_RATE = 1 << 18;
    }
}

impl Abilities {
    /// Those without which a device has no such access.
    pub fn for_access(access: Access) -> Self {
        const NEEDS: [(Access, Abilities); 9] = [
            (Access::of_stages(Stages::TESSELLATION), Abilities::TESSELLATION),
            (Access::of_stages(Stages::GEOMETRY), Abilities::GEOMETRY_SHADERS),
            (Access::of_stages(Stages::TASK), Abilities::TASK_SHADERS),
            (Access::of_stages(Stages::MESH), Abilities::MESH_SHADERS),
            (Access::of_stages(Stages::RAY_TRACING).union(Access::BINDING_TABLE), Abilities::RAY_TRACING),
            (Access::trace(Stages::all().difference(Stages::RAY_TRACING)), Abilities::RAY_QUERIES),
            (Access::BUILDS, Abilities::ACCELERATION_STRUCTURES),
            (Access::CONDITION, Abilities::CONDITIONS),
            (Access::SHADING_RATE, Abilities::SHADING_RATE),
        ];
        NEEDS.iter().filter(|(kinds, _)| access.intersects(*kinds)).map(|&(_, needed)| needed).collect()
    }

    /// Those without which no resource can be made for `usage`.
    pub fn for_usage(usage: Usage) -> Self {
        const BUILDS: Usage = Usage::STRUCTURE.union(Usage::BUILD_INPUT).union(Usage::BUILD_SCRATCH);
        const NEEDS: [(Usage, Abilities); 6] = [
            (Usage::ADDRESS, Abilities::ADDRESSES),
            (BUILDS, Abilities::ACCELERATION_STRUCTURES),
            (Usage::BINDING_TABLE, Abilities::RAY_TRACING),
            (Usage::CONDITION, Abilities::CONDITIONS),
            (Usage::SHADING_RATE, Abilities::SHADING_RATE),
            (Usage::VIEWS, Abilities::FORMAT_VIEWS),
        ];
        NEEDS.iter().filter(|(kinds, _)| usage.intersects(*kinds)).map(|&(_, needed)| needed).collect()
    }
}

/// How the samples of a depth or a stencil become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResolveMode {
    /// Sample 0 is taken.
    First,
    /// They are averaged. This is for depth only.
    Average,
    /// The least is taken.
    Min,
    /// The greatest is taken.
    Max,
}

/// The depth and stencil resolves that a device has. The default is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DepthResolves {
    /// The modes for depth.
    pub depth: Vec<ResolveMode>,
    /// The modes for stencil.
    pub stencil: Vec<ResolveMode>,
    /// Whether the two may differ in one resolve.
    pub can_differ: bool,
}
