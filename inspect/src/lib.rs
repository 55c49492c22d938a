//! Shows what Framewright did with a frame: one HTML page, JSON or Graphviz.
//!
//! ```
//! use framewright::{Format, PersistentTexture, TextureDesc};
//! use framewright_inspect::Inspector;
//! use framewright_vulkan::{Settings, Vulkan};
//!
//! let mut renderer = Vulkan::headless(&Settings::new())?;
//! let screen = PersistentTexture::new(TextureDesc::new(64, 64, Format::Rgba8Unorm));
//!
//! let mut inspector = Inspector::new();
//! inspector.request(&mut renderer);
//! let inspection = loop {
//!     let mut frame = renderer.frame();
//!     let target = frame.persistent("screen", &screen);
//!     let _ = frame.clear("sky", target, [0.2, 0.4, 0.8, 1.0]);
//!     inspector.attach(&mut frame);
//!     frame.submit(&mut ())?;
//!     if let Some(inspection) = inspector.poll(&mut renderer) {
//!         break inspection;
//!     }
//! };
//! assert!(inspection.to_html().contains("sky"));
//! # Ok::<(), framewright::Error>(())
//! ```
//!
//! A plan alone needs no inspector: `Inspection::from(report)`.

#![forbid(unsafe_code)]

mod dot;
mod inspection;
mod inspector;
mod page;
#[cfg(feature = "thumbnails")]
mod thumbnails;

pub use inspection::{Inspection, Thumbnail};
pub use inspector::Inspector;
