//! Timestamp queries.

use std::time::Duration;

use framewright::Result;
use framewright::backend::{FrameId, FrameSetup};

use crate::api::{Api, Name};
use crate::frame::MAX_IN_FLIGHT;
use crate::sys;

/// A frame's times are read up to a frame after its place in flight is taken by another.
const FRAMES_KEPT: usize = MAX_IN_FLIGHT + 2;

#[derive(Default)]
struct Queries {
    frame: FrameId,
    names: Vec<Name>,
    used: usize,
}

#[derive(Default)]
pub(crate) struct Timestamps {
    frames: [Queries; FRAMES_KEPT],
    current: usize,
}

impl Timestamps {
    pub fn begin(&mut self, gl: &Api, setup: FrameSetup) -> Result<()> {
        self.current = setup.id.0 as usize % FRAMES_KEPT;
        let queries = &mut self.frames[self.current];
        queries.used = 0;
        while queries.names.len() < setup.timestamps as usize {
            // SAFETY: the context is current, and writes one name.
            queries.names.push(gl.generate("a query", |name| unsafe { gl.GenQueries(1, name) })?);
        }
        (queries.frame, queries.used) = (setup.id, setup.timestamps as usize);
        Ok(())
    }

    pub fn write(&self, gl: &Api, index: u32) {
        // SAFETY: the context is current.
        unsafe { gl.QueryCounter(self.frames[self.current].names[index as usize], sys::TIMESTAMP) };
    }

    pub fn read(&self, gl: &Api, frame: FrameId, times: &mut Vec<Duration>) {
        let queries = &self.frames[frame.0 as usize % FRAMES_KEPT];
        if queries.frame != frame || queries.used == 0 {
            return;
        }
        // With a query buffer bound, GL would take our pointer for an offset into it.
        let hosts = if gl.features.query_buffer { gl.count(sys::QUERY_BUFFER_BINDING) } else { 0 };
        // SAFETY: the context is current, and each result is one integer.
        unsafe {
            if hosts != 0 {
                gl.BindBuffer(sys::QUERY_BUFFER, 0);
            }
            times.extend(queries.names[..queries.used].iter().map(|&query| {
                let mut nanoseconds = 0;
                gl.GetQueryObjectui64v(query, sys::QUERY_RESULT, &mut nanoseconds);
                Duration::from_nanos(nanoseconds)
            }));
            if hosts != 0 {
                gl.BindBuffer(sys::QUERY_BUFFER, hosts);
            }
        }
    }

    pub fn destroy(&mut self, gl: &Api) {
        for queries in std::mem::take(&mut self.frames) {
            // SAFETY: the context is current, and the pointer is to that many names.
            unsafe { gl.DeleteQueries(queries.names.len() as i32, queries.names.as_ptr()) };
        }
    }
}
