//! Definitions, as scripts give them and as Rust builds them. All are plain data, and each starts with Ogre's
//! defaults. Builder methods cover what is common; for the rest, set the fields.

mod compositor;
mod device_rules;
mod material;
mod pixel_format;
mod program;
mod texture_unit;

pub use compositor::{
    Clear, ClearColor, Compositor, Extent, Input, Normals, Pass, PassId, PassKind, ScenePass, Scope, Target, Technique,
    TextureDef, TextureRef,
};
pub(crate) use device_rules::{DeviceRule, DeviceRules, DeviceTest, VENDORS};
pub(crate) use material::Fog;
pub use material::{Iteration, Material, MaterialPass, MaterialTechnique, Sorting};
pub use pixel_format::PixelFormat;
pub(crate) use program::{Code, Setting};
pub use program::{ProgramDef, ProgramRef};
pub use texture_unit::{Combine, Content, TextureUnit, UvTransform};
