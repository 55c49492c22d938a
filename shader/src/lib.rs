//! Compiles one GLSL source for every Framewright back end.
//!
//! ```
//! use framewright_shader::{Compiler, Source};
//!
//! let text = "uniform float gain = 2.0; in vec2 uv; out vec4 color; void main() { color = gain * uv.xyxy; }";
//! let program = Compiler::new().fullscreen(&Source::new("ramp.frag", text))?;
//! assert_eq!(program.interface().uniforms[0].name, "gain");
//! # Ok::<(), framewright_shader::ShaderError>(())
//! ```
//!
//! A source is preprocessed into tokens that remember where they were written. These are rewritten as Vulkan GLSL,
//! compiled by glslang, linked by name, and turned into GLSL for OpenGL by SPIRV-Cross. `route.rs` lists the steps.

#![forbid(unsafe_code)]

pub mod automatic;
pub mod nodes;

mod attach;
mod combination;
mod compile;
mod compiler;
mod compose;
mod cross;
mod error;
mod evaluate;
mod library;
mod link;
mod module;
mod names;
mod optimizer;
mod preprocess;
mod rewrite;
mod route;
mod source;
mod syntax;
mod token;
mod types;

pub use compiler::{Compiler, Shaders};
pub use error::{ErrorKind, ShaderError};
pub use evaluate::Cover;
/// The version of `glam` whose vectors and matrices cameras, lights and materials hold.
pub use glam;
pub use optimizer::Optimizer;
pub use route::Compiled;
pub use source::{ClipDepth, Input, Source};
