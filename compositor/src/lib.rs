//! Materials and compositors for Framewright, from Rust or from Ogre's scripts.
//!
//! A [`Library`] holds definitions. An [`Instance`] of a compositor is an effect in a [`Chain`](framewright::Chain).
//!
//! ```
//! use framewright_compositor::Library;
//! use framewright_compositor::model::{Compositor, Material, MaterialPass, Pass, PixelFormat};
//! use framewright_compositor::model::{Target, Technique, TextureDef, TextureUnit};
//!
//! let mut library = Library::new();
//! library.add_material(Material::new("Show", [MaterialPass::showing(TextureUnit::new())]));
//! library.add_compositor(Compositor::new(
//!     "Coarse",
//!     Technique::new()
//!         .texture(TextureDef::new("small", PixelFormat::RGB8).scaled(0.125))
//!         .target("small", Target::previous())
//!         .output(Target::new().pass(Pass::quad("Show").input(0, "small"))),
//! ));
//! let coarse = library.instantiate("Coarse")?;
//! # Ok::<(), framewright::Error>(())
//! ```
//!
//! A script goes through `script` (syntax, imports, inheritance and variables), `translate` (keywords) and `link`
//! (names, shaders and textures); `instance` then declares its passes in each frame.

#![forbid(unsafe_code)]

pub mod model;

mod check;
mod contents;
mod folders;
mod hooks;
mod instance;
mod library;
mod limits;
mod link;
mod logics;
mod mesh;
mod numbers;
mod problem;
mod problems;
mod queues;
mod script;
mod translate;

pub use check::Strictness;
pub use framewright_assets::described_textures;
pub use hooks::{CustomContext, CustomPass, Listener, Parameters};
pub use instance::{Instance, View};
pub use library::Library;
pub use mesh::{MeshPass, MeshSetup, MeshTexture};
pub use problem::Name;
pub use queues::{MAIN_QUEUE, SCENE_QUEUES};
