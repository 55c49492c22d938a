//! Frames in flight, and their fences.

use framewright::backend::FrameId;
use framewright::{Error, ErrorKind, Result};

use crate::api::{Api, lost};
use crate::sys::{self, GLsync};

/// The frame being recorded, and those before it that the GPU may still be working on.
pub(crate) const MOST_IN_FLIGHT: usize = 3;

/// Which of the per-frame resources a frame uses.
pub(crate) fn place(frame: FrameId) -> usize {
    frame.0 as usize % MOST_IN_FLIGHT
}

#[derive(Default)]
pub(crate) struct Flight {
    fences: [Option<GLsync>; MOST_IN_FLIGHT],
    current: FrameId,
    ended: FrameId,
    retired: FrameId,
}

impl Flight {
    /// Waits until the GPU is done with the place that `frame` takes.
    pub fn begin(&mut self, gl: &Api, frame: FrameId) -> Result<()> {
        self.advance(gl, FrameId(frame.0.saturating_sub(MOST_IN_FLIGHT as u64)), true)?;
        // An abandoned frame with this id may have left commands that still read the place's uniforms.
        self.settle(gl, place(frame), true)?;
        self.current = frame;
        Ok(())
    }

    /// Marks the end of the commands of the frame that was begun, whether it is whole or not.
    pub fn fence(&mut self, gl: &Api) -> Result<()> {
        self.release(gl, place(self.current));
        // SAFETY: the context is current.
        let fence = unsafe {
            let fence = gl.FenceSync(sys::SYNC_GPU_COMMANDS_COMPLETE, 0);
            // With no memory for a fence, the only way to know that the frame is over is to wait for it.
            if fence.is_null() {
                gl.Finish()
            } else {
                gl.Flush()
            }
            fence
        };
        self.fences[place(self.current)] = (!fence.is_null()).then_some(fence);
        gl.check_reset()
    }

    pub fn end(&mut self) {
        self.ended = self.current;
    }

    pub fn is_idle(&self) -> bool {
        self.retired == self.ended
    }

    pub fn retired(&self) -> FrameId {
        self.retired
    }

    pub fn poll(&mut self, gl: &Api) -> Result<()> {
        self.advance(gl, self.ended, false)
    }

    pub fn wait(&mut self, gl: &Api, frame: FrameId) -> Result<()> {
        if frame > self.ended {
            return Err(Error::new(ErrorKind::Invalid, format!("frame {} has not been recorded", frame.0)));
        }
        self.advance(gl, frame, true)?;
        // A reset signals every fence.
        gl.check_reset()
    }

    fn advance(&mut self, gl: &Api, until: FrameId, waits: bool) -> Result<()> {
        while self.retired < until.min(self.ended) {
            let next = FrameId(self.retired.0 + 1);
            if !self.settle(gl, place(next), waits)? {
                break;
            }
            self.retired = next;
        }
        Ok(())
    }

    /// Whether the fence in this place, if there is one, has been passed.
    fn settle(&mut self, gl: &Api, place: usize, waits: bool) -> Result<bool> {
        const SECOND: u64 = 1_000_000_000;
        let Some(fence) = self.fences[place] else { return Ok(true) };
        loop {
            // SAFETY: the context is current, and the fence is alive and flushed.
            match unsafe { gl.ClientWaitSync(fence, 0, if waits { SECOND } else { 0 }) } {
                sys::ALREADY_SIGNALED | sys::CONDITION_SATISFIED => break,
                sys::TIMEOUT_EXPIRED if waits => gl.check_reset()?,
                sys::TIMEOUT_EXPIRED => return Ok(false),
                _ => return Err(lost()),
            }
        }
        self.release(gl, place);
        Ok(true)
    }

    fn release(&mut self, gl: &Api, place: usize) {
        if let Some(fence) = self.fences[place].take() {
            // SAFETY: the context is current, and nothing else holds the fence.
            unsafe { gl.DeleteSync(fence) };
        }
    }

    pub fn destroy(&mut self, gl: &Api) {
        (0..MOST_IN_FLIGHT).for_each(|place| self.release(gl, place));
    }
}
