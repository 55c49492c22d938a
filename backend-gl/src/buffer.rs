//! Buffer objects. Nothing here depends on the context's bindings, or leaves them changed.

use std::ptr;

use framewright::{Error, ErrorKind, Result};

use crate::api::{Api, Name};
use crate::sys;

/// Who reads and writes a buffer, besides the GPU.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Traffic {
    /// A native pass, now and then.
    Rare,
    /// `glBufferSubData`, in every frame.
    Stream,
    /// The CPU, through a persistent mapping. It needs GL 4.5.
    Mapped,
    Readback,
}

pub(crate) const MAPPING: u32 = sys::MAP_WRITE_BIT | sys::MAP_PERSISTENT_BIT | sys::MAP_COHERENT_BIT;

pub(crate) fn create(gl: &Api, bytes: u64, traffic: Traffic) -> Result<Name> {
    let size = isize::try_from(bytes)
        .map_err(|_| Error::new(ErrorKind::OutOfMemory, format!("there is no memory for a buffer of {bytes} bytes")))?;
    let (flags, hint) = match traffic {
        Traffic::Rare => (sys::DYNAMIC_STORAGE_BIT, sys::STATIC_DRAW),
        Traffic::Stream => (sys::DYNAMIC_STORAGE_BIT, sys::DYNAMIC_DRAW),
        Traffic::Mapped => (MAPPING, sys::STREAM_DRAW),
        Traffic::Readback => (sys::MAP_READ_BIT | sys::CLIENT_STORAGE_BIT | sys::DYNAMIC_STORAGE_BIT, sys::STREAM_READ),
    };
    // SAFETY: the context is current, and writes one name.
    let buffer = gl.generate("a buffer", |name| unsafe { gl.GenBuffers(1, name) })?;
    // SAFETY: the context is current, and null asks for storage with no contents.
    let allocate = || unsafe {
        match gl.features.full {
            true => gl.BufferStorage(sys::COPY_WRITE_BUFFER, size, ptr::null(), flags),
            false => gl.BufferData(sys::COPY_WRITE_BUFFER, size, ptr::null(), hint),
        }
    };
    gl.checked("a buffer", || while_bound(gl, buffer, allocate)).inspect_err(|_| delete(gl, buffer))?;
    Ok(buffer)
}

pub(crate) fn delete(gl: &Api, buffer: Name) {
    // SAFETY: the context is current, and reads one name.
    unsafe { gl.DeleteBuffers(1, &buffer) };
}

pub(crate) fn read(gl: &Api, buffer: Name, bytes: &mut [u8]) -> Result<()> {
    let (length, destination) = (bytes.len() as isize, bytes.as_mut_ptr().cast());
    // SAFETY: the context is current, and writes no more than `length` bytes.
    unsafe {
        match gl.features.full {
            true => gl.GetNamedBufferSubData(buffer, 0, length, destination),
            false => while_bound(gl, buffer, || gl.GetBufferSubData(sys::COPY_WRITE_BUFFER, 0, length, destination)),
        }
    }
    gl.check_reset()
}

fn while_bound(gl: &Api, buffer: Name, edit: impl FnOnce()) {
    let earlier = gl.count(sys::COPY_WRITE_BUFFER_BINDING);
    // SAFETY: the context is current.
    unsafe { gl.BindBuffer(sys::COPY_WRITE_BUFFER, buffer) };
    edit();
    // SAFETY: the context is current.
    unsafe { gl.BindBuffer(sys::COPY_WRITE_BUFFER, earlier) };
}
