//! The samples `deferred` and `compositor`, with the harness and the scene.

mod allocation;
mod command;
mod compositor;
#[cfg(target_os = "linux")]
mod compositor_window;
mod meshes;
mod nodes;
mod pictures;
#[cfg(target_os = "linux")]
mod scenes;
mod support;
#[cfg(target_os = "linux")]
mod window;
