//! Reads the files that Framewright's effects are made from, so that a file means the same wherever it is named.

#![forbid(unsafe_code)]

pub mod limits;

mod file;
#[cfg(feature = "pictures")]
mod picture;

pub use file::{has_extension, open_file};
#[cfg(feature = "pictures")]
pub use picture::{Picture, PictureError, PictureFile, load_texture};
