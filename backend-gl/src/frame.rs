//! Frames in flight, and their fences.

use std::time::{Duration, Instant};

use framewright::backend::{FrameId, Timeout};
use framewright::{Error, ErrorKind, Result};

use crate::api::Api;
use crate::sys::{self, GLsync};

/// The frame being recorded, and those before it that the GPU may still be working on.
pub(crate) const MAX_IN_FLIGHT: usize = 3;

/// Which of the per-frame resources a frame uses.
pub(crate) fn place(frame: FrameId) -> usize {
    frame.0 as usize % MAX_IN_FLIGHT
}

/// What tells that the last frame in a place is over.
#[derive(Clone, Copy, Default)]
enum Ending {
    #[default]
    Passed,
    Fence(GLsync),
    /// There was no memory for its fence. Any later one does as well.
    Unfenced,
}

pub(crate) struct Flight {
    endings: [Ending; MAX_IN_FLIGHT],
    current: FrameId,
    ended: FrameId,
    retired: FrameId,
    timeout: Timeout,
    /// Whether the last wait timed out.
    pub is_overdue: bool,
}

impl Flight {
    pub fn new(timeout: Timeout) -> Self {
        let none = FrameId::default();
        Self { endings: Default::default(), current: none, ended: none, retired: none, timeout, is_overdue: false }
    }

    /// Waits until the GPU is done with the place that `frame` takes.
    pub fn begin(&mut self, gl: &Api, frame: FrameId) -> Result<()> {
        self.advance(gl, FrameId(frame.0.saturating_sub(MAX_IN_FLIGHT as u64)), true)?;
        // An abandoned frame with this id may have left commands that still read the place's uniforms.
        self.settle(gl, place(frame), true)?;
        self.current = frame;
        Ok(())
    }

    /// Marks the end of the commands of the frame that was begun, whether it is whole or not.
    pub fn fence(&mut self, gl: &Api) -> Result<()> {
        self.release(gl, place(self.current));
        self.endings[place(self.current)] = gl.fence().map_or(Ending::Unfenced, Ending::Fence);
        gl.check_reset()
    }

    pub fn end(&mut self) {
        self.ended = self.current;
    }

    pub fn is_idle(&self) -> bool {
        self.retired == self.ended
    }

    /// The last frame that was recorded.
    #[cfg(feature = "window")]
    pub fn ended(&self) -> FrameId {
        self.ended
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
        self.is_overdue = false;
        // A reset signals every fence.
        gl.check_reset()
    }

    /// Waits for all commands so far, as `glFinish` does with no timeout.
    pub fn finish_commands(&mut self, gl: &Api) -> Result<()> {
        let fence = gl.fence()?;
        let waited = self.await_fence(gl, fence);
        // SAFETY: the context is current, and nothing else holds the fence.
        unsafe { gl.DeleteSync(fence) };
        waited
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

    /// Whether the last frame in this place is over.
    fn settle(&mut self, gl: &Api, place: usize, waits: bool) -> Result<bool> {
        let fence = match self.endings[place] {
            Ending::Passed => return Ok(true),
            Ending::Fence(fence) => fence,
            Ending::Unfenced => gl.fence()?,
        };
        self.endings[place] = Ending::Fence(fence);
        if waits {
            self.await_fence(gl, fence)?;
        } else if !is_passed(gl, fence, Duration::ZERO)? {
            return Ok(false);
        }
        self.release(gl, place);
        Ok(true)
    }

    fn await_fence(&mut self, gl: &Api, fence: GLsync) -> Result<()> {
        // Some drivers signal no fence after a reset, so the wait is cut up to look for one.
        const SLICE: Duration = Duration::from_secs(1);
        let start = Instant::now();
        let mut remaining = self.timeout.duration();
        while !is_passed(gl, fence, remaining.min(SLICE))? {
            gl.check_reset()?;
            remaining = self.timeout.duration().saturating_sub(start.elapsed());
            if remaining.is_zero() {
                self.is_overdue = true;
                self.poll(gl)?;
                return Err(self.timeout.unfinished(FrameId(self.retired.0 + 1)));
            }
        }
        self.is_overdue = false;
        Ok(())
    }

    fn release(&mut self, gl: &Api, place: usize) {
        if let Ending::Fence(fence) = std::mem::take(&mut self.endings[place]) {
            // SAFETY: the context is current, and nothing else holds the fence.
            unsafe { gl.DeleteSync(fence) };
        }
    }

    pub fn destroy(&mut self, gl: &Api) {
        (0..MAX_IN_FLIGHT).for_each(|place| self.release(gl, place));
    }
}

/// Whether the GPU has passed a fence, or does within `patience`.
fn is_passed(gl: &Api, fence: GLsync, patience: Duration) -> Result<bool> {
    // SAFETY: the context is current, and the fence is alive and flushed.
    match unsafe { gl.ClientWaitSync(fence, 0, patience.as_nanos() as u64) } {
        sys::ALREADY_SIGNALED | sys::CONDITION_SATISFIED => Ok(true),
        sys::TIMEOUT_EXPIRED => Ok(false),
        _ => Err(gl.lose()),
    }
}
