//! GPU times, from timestamps.

use std::collections::VecDeque;
use std::time::Duration;

use crate::Result;
use crate::backend::{Device, FrameId};
use crate::declared::{Pass, Span};
use crate::options::Timing;
use crate::plan::{Plan, Step};
use crate::resource::Queue;

/// How long the GPU took over one frame.
#[derive(Clone, Debug, Default)]
pub struct Timings {
    frame: FrameId,
    names: String,
    passes: Vec<(Span, Queue)>,
    /// The frame's start and end, and then each pass's.
    stamps: Vec<Duration>,
}

/// When and where one pass ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassTiming<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its queue. Passes of different queues may overlap.
    pub queue: Queue,
    /// From the frame's first command to its own.
    pub start: Duration,
    /// From its first command to its last.
    pub length: Duration,
}

impl Timings {
    /// The frame.
    pub fn frame(&self) -> FrameId {
        self.frame
    }

    /// From its first command to its last.
    pub fn total(&self) -> Duration {
        self.interval(0)
    }

    /// With [`Timing::Passes`], each pass that ran, in order. Parallel passes that share a render pass count as one.
    pub fn passes(&self) -> impl Iterator<Item = (&str, Duration)> {
        self.timeline().map(|pass| (pass.name, pass.length))
    }

    /// The same passes with their starts and queues, for a profiler to draw.
    pub fn timeline(&self) -> impl Iterator<Item = PassTiming<'_>> {
        let origin = self.stamps.first().copied().unwrap_or_default();
        self.passes.iter().zip(1..).map(move |(&(name, queue), index)| PassTiming {
            name: &self.names[name.range()],
            queue,
            start: self.stamps.get(2 * index).map_or(Duration::ZERO, |start| start.saturating_sub(origin)),
            length: self.interval(index),
        })
    }

    fn interval(&self, index: usize) -> Duration {
        self.stamps.get(2 * index..2 * index + 2).map_or(Duration::ZERO, |pair| pair[1].saturating_sub(pair[0]))
    }
}

#[derive(Default)]
pub(crate) struct Clock {
    mode: Timing,
    open: Timings,
    in_flight: VecDeque<Timings>,
    spare: Vec<Timings>,
    pub latest: Option<Timings>,
}

impl Clock {
    /// Says how many timestamps the frame writes.
    pub fn prepare(&mut self, mode: Timing, frame: FrameId, plan: &Plan) -> u32 {
        self.mode = mode;
        self.open.frame = frame;
        self.open.names.clear();
        self.open.passes.clear();
        self.open.stamps.clear();
        let replays = |pass: &Pass| plan.graph.replays(pass);
        let timed = |step: &Step| match plan.passes_of(step) {
            [first, ..] if replays(&plan.graph[*first]) => 1,
            passes => passes.len() as u32,
        };
        match mode {
            Timing::Off => 0,
            Timing::Frame => 2,
            Timing::Passes => 2 + 2 * plan.steps.iter().map(timed).sum::<u32>(),
        }
    }

    #[inline]
    pub fn times_passes(&self) -> bool {
        self.mode == Timing::Passes
    }

    pub fn mark_frame(&self, is_end: bool, device: &mut impl Device) {
        if self.mode != Timing::Off {
            device.write_timestamp(is_end.into());
        }
    }

    #[inline]
    pub fn begin_pass(&mut self, name: &str, queue: Queue, device: &mut impl Device) {
        if self.times_passes() {
            let start = self.open.names.len();
            self.open.names.push_str(name);
            self.open.passes.push((Span::new(start..self.open.names.len()), queue));
            device.write_timestamp(2 * self.open.passes.len() as u32);
        }
    }

    #[inline]
    pub fn end_pass(&self, device: &mut impl Device) {
        if self.times_passes() {
            device.write_timestamp(2 * self.open.passes.len() as u32 + 1);
        }
    }

    pub fn commit(&mut self) {
        if self.mode != Timing::Off {
            let next = self.spare.pop().unwrap_or_default();
            self.in_flight.push_back(std::mem::replace(&mut self.open, next));
        }
    }

    /// Reads the times of the newest frame that has retired. The back end may have reused older frames' queries.
    pub fn collect(&mut self, retired: FrameId, device: &mut dyn Device) -> Result<()> {
        while let Some(mut timings) = self.in_flight.pop_front_if(|timings| timings.frame <= retired) {
            if self.in_flight.front().is_none_or(|next| next.frame > retired) {
                device.read_timestamps(timings.frame, &mut timings.stamps)?;
            }
            let stale = if timings.stamps.is_empty() { Some(timings) } else { self.latest.replace(timings) };
            self.spare.extend(stale);
        }
        Ok(())
    }
}
