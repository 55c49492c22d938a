//! Compiled programs.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Interface, SpirvNeeds, Stages, spirv};

/// One stage, in the forms that back ends take. The entry point is `main`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StageCode {
    /// Which stage this is.
    pub stage: Stages,
    /// SPIR-V for Vulkan 1.3.
    pub spirv: Vec<u32>,
    /// GLSL 4.50, for a context whose clip depth is set to run from 0 to 1.
    pub glsl_450: String,
    /// GLSL 3.30, which moves clip depth to -1 to 1 itself. `None` if the stage needs a later version.
    pub glsl_330: Option<String>,
}

impl StageCode {
    /// A stage for Vulkan. Set the GLSL fields for OpenGL.
    pub fn new(stage: Stages, spirv: Vec<u32>) -> Self {
        Self { stage, spirv, ..Self::default() }
    }
}

/// Tells one [`Program`] from every other that the process has ever made, so a cache can key on it without keeping
/// the program alive. Clones share it. It is not stored: a program that is read from a bundle gets a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProgramId(u64);

impl ProgramId {
    fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A linked vertex and fragment shader, or a compute shader. Plain data, cheap to clone, and tied to no device.
#[derive(Clone, Debug)]
pub struct Program(Arc<Parts>);

#[derive(Debug, Serialize, Deserialize)]
struct Parts {
    #[serde(skip, default = "ProgramId::unique")]
    id: ProgramId,
    name: String,
    stages: Vec<StageCode>,
    interface: Interface,
    #[serde(skip)]
    checked: OnceLock<crate::Result<Vec<SpirvNeeds>>>,
}

impl Program {
    /// For shader compilers. A frame that uses the program fails if its SPIR-V [disagrees](Self::check) with
    /// `interface`. The instructions must be valid, as `spirv-val` tells: they go to the driver as they are.
    pub fn new(name: impl Into<String>, stages: Vec<StageCode>, interface: Interface) -> Self {
        Self(Arc::new(Parts {
            id: ProgramId::unique(),
            name: name.into(),
            stages,
            interface,
            checked: OnceLock::new(),
        }))
    }

    /// Checks the SPIR-V against the interface, and says what each stage that has SPIR-V asks of a device.
    ///
    /// All that a stage uses must be in the interface: each binding with its set, kind, shape, format, size, stages
    /// and access, and each input and output. Push constants and arrays of resources are refused.
    pub fn check(&self) -> crate::Result<&[SpirvNeeds]> {
        self.0.checked.get_or_init(|| spirv::check(self)).as_deref().map_err(Clone::clone)
    }

    /// What caches know it by.
    pub fn id(&self) -> ProgramId {
        self.0.id
    }

    /// The name that errors use.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The code of each stage.
    pub fn stages(&self) -> &[StageCode] {
        &self.0.stages
    }

    /// What the program takes and gives.
    pub fn interface(&self) -> &Interface {
        &self.0.interface
    }

    /// Whether this is a compute shader.
    pub fn is_compute(&self) -> bool {
        self.0.stages.iter().any(|code| code.stage == Stages::COMPUTE)
    }
}

impl Serialize for Program {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Program {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Parts::deserialize(deserializer).map(|parts| Self(Arc::new(parts)))
    }
}
