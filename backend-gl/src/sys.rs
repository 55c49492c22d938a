//! OpenGL's functions and constants, generated from the Khronos registry.
#![allow(clippy::all, clippy::undocumented_unsafe_blocks, unsafe_op_in_unsafe_fn, unused)]

include!(concat!(env!("OUT_DIR"), "/sys.rs"));

pub use types::{GLbitfield, GLchar, GLenum, GLint, GLsizei, GLsync, GLuint};

// Only the compatibility profile has these.
pub const ALPHA_TEST: GLenum = 0x0BC0;
pub const LINE_STIPPLE: GLenum = 0x0B24;
pub const POLYGON_STIPPLE: GLenum = 0x0B42;
