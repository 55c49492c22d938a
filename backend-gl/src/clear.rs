//! Clearing the attachments of the draw framebuffer.

use framewright::backend::ClearColor;

use crate::api::Api;
use crate::sys;

/// Clears one colour attachment, through the masks and the scissor.
pub(crate) fn clear_color(gl: &Api, location: i32, color: ClearColor) {
    // SAFETY: the context is current, and reads four values.
    unsafe {
        match color {
            ClearColor::Float(value) => gl.ClearBufferfv(sys::COLOR, location, value.as_ptr()),
            ClearColor::Uint(value) => gl.ClearBufferuiv(sys::COLOR, location, value.as_ptr()),
            ClearColor::Sint(value) => gl.ClearBufferiv(sys::COLOR, location, value.as_ptr()),
        }
    }
}

/// Likewise for depth and stencil.
pub(crate) fn clear_depth(gl: &Api, depth: Option<f32>, stencil: Option<u8>) {
    // SAFETY: the context is current, and reads one value.
    unsafe {
        match (depth, stencil.map(i32::from)) {
            (Some(depth), Some(stencil)) => gl.ClearBufferfi(sys::DEPTH_STENCIL, 0, depth, stencil),
            (Some(depth), None) => gl.ClearBufferfv(sys::DEPTH, 0, &depth),
            (None, Some(stencil)) => gl.ClearBufferiv(sys::STENCIL, 0, &stencil),
            (None, None) => {}
        }
    }
}
