//! The sample `deferred`, with the harness and the scene.

mod allocation;
mod command;
mod meshes;
mod pictures;
mod support;
#[cfg(target_os = "linux")]
mod window;
