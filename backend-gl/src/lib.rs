//! Runs Framewright frames on OpenGL 4.5, or on 3.3 core where they need no compute.
//!
//! There are three ways to start, and each gives a [`Renderer`](framewright::Renderer):
//!
//! - [`Gl::borrow`] is a guest in your context, and assumes nothing about its state.
//! - `Gl::windowed` makes a context for a window (feature `window`).
//! - `Gl::headless` makes one with no display, through EGL (feature `headless`).
//!
//! Your textures, buffers and framebuffer 0 enter a frame as a [`TextureImport`] or [`BufferImport`], and your draw
//! code runs in native passes, with a [`Context`].

// A variant that is added to one of the graph's enums must not pass for another.
#![warn(clippy::wildcard_enum_match_arm)]

mod api;
mod backend;
mod barrier;
mod baseline;
mod binding;
mod buffer;
mod clear;
mod current;
mod debug;
mod device;
#[cfg(feature = "headless")]
mod egl;
mod facts;
mod format;
mod frame;
mod geometry;
mod guest;
#[cfg(feature = "headless")]
mod headless;
mod image;
mod import;
mod native;
mod pipeline;
mod raster;
mod rendering;
mod resources;
mod sampler;
mod settings;
mod shadow;
mod snapshot;
mod srgb;
mod storage;
mod sys;
mod texture;
mod timing;
mod transfer;
mod uniforms;
mod upload;
#[cfg(feature = "window")]
mod window;
#[cfg(all(feature = "window", unix, not(target_vendor = "apple")))]
mod xlib;

pub use device::Gl;
pub use glow;
#[cfg(feature = "headless")]
pub use headless::HeadlessContext;
pub use import::{BufferImport, TextureImport};
pub use native::{Context, RawTexture};
#[cfg(feature = "window")]
pub use raw_window_handle;
pub use settings::{HostState, Settings};
#[cfg(feature = "window")]
pub use window::Swapchain;
