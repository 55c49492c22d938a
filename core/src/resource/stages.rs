//! Shader stages.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

bitflags::bitflags! {
    /// A set of shader stages.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Stages: u8 {
        /// The vertex shader.
        const VERTEX = 1;
        /// The fragment shader.
        const FRAGMENT = 2;
        /// The compute shader.
        const COMPUTE = 4;
        /// Both tessellation shaders. This and the stages below are for native passes.
        const TESSELLATION = 8;
        /// The geometry shader.
        const GEOMETRY = 16;
        /// The task shader.
        const TASK = 32;
        /// The mesh shader.
        const MESH = 64;
        /// All the shaders of a ray tracing pipeline.
        const RAY_TRACING = 128;
    }
}

impl Stages {
    /// Those that a [`Program`](crate::Program) can have.
    pub const PROGRAM: Self = Self::VERTEX.union(Self::FRAGMENT).union(Self::COMPUTE);
    /// Those that run outside a render pass.
    pub(crate) const DISPATCHED: Self = Self::COMPUTE.union(Self::RAY_TRACING);
}

impl Serialize for Stages {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.bits().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Stages {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u8::deserialize(deserializer).map(Self::from_bits_truncate)
    }
}
