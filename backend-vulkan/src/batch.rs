//! A frame's commands, cut into batches where one queue waits for the other.

use std::sync::Arc;

use ash::vk;
use framewright::backend::Signal;
use framewright::{Queue, Result};

use crate::commands::{self, CommandPools};
use crate::error::{During, ensure};
use crate::gpu::{Gpu, Owned};

/// One submission. Its semaphores are timelines that the renderer owns.
#[derive(Clone, Copy, Debug)]
pub struct Batch {
    queue: Queue,
    commands: Option<vk::CommandBufferSubmitInfo<'static>>,
    wait: Option<vk::SemaphoreSubmitInfo<'static>>,
    signal: vk::SemaphoreSubmitInfo<'static>,
}

impl Batch {
    /// The queue that it must go to.
    pub fn queue(&self) -> Queue {
        self.queue
    }

    /// Its commands.
    pub fn command_buffers(&self) -> &[vk::CommandBufferSubmitInfo<'static>] {
        self.commands.as_slice()
    }

    /// What it must wait for. The host may add semaphores of its own.
    pub fn waits(&self) -> &[vk::SemaphoreSubmitInfo<'static>] {
        self.wait.as_slice()
    }

    /// What it must signal. The host may add semaphores of its own.
    pub fn signals(&self) -> &[vk::SemaphoreSubmitInfo<'static>] {
        std::slice::from_ref(&self.signal)
    }

    /// All three, ready for `vkQueueSubmit2`.
    pub fn submit_info(&self) -> vk::SubmitInfo2<'_> {
        vk::SubmitInfo2::default()
            .wait_semaphore_infos(self.waits())
            .command_buffer_infos(self.command_buffers())
            .signal_semaphore_infos(self.signals())
    }
}

/// A value on each queue's timeline.
pub(crate) type Marks = [u64; 2];

/// One queue's share of the frame being recorded.
#[derive(Default)]
struct Lane {
    open: Option<vk::CommandBuffer>,
    has_commands: bool,
    /// The value of the other timeline that the open batch waits for.
    wait: Option<u64>,
    has_waited: bool,
    /// The value of each [`Signal`].
    signals: Vec<u64>,
    /// The value that the last closed batch signals.
    mark: u64,
}

pub(crate) struct Batcher {
    timelines: [Owned<vk::Semaphore>; 2],
    /// How far the batches that have left our hands will take the timelines.
    pub promised: Marks,
    lanes: [Lane; 2],
    /// In the order in which they were closed, so each comes after all that it waits for.
    pub batches: Vec<Batch>,
    pub queue: Queue,
    /// The open command buffer of `queue`.
    commands: vk::CommandBuffer,
    /// Whether a frame could be submitted only in part.
    pub is_stranded: bool,
}

impl Batcher {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let timeline = |name| -> Result<_> {
            let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
            let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
            // SAFETY: the feature is required.
            Ok(gpu.own(unsafe { gpu.device.create_semaphore(&info, None) }, "make a semaphore")?.named(name))
        };
        Ok(Self {
            timelines: [timeline("framewright main queue")?, timeline("framewright compute queue")?],
            promised: [0; 2],
            lanes: Default::default(),
            batches: Vec::new(),
            queue: Queue::Main,
            commands: vk::CommandBuffer::null(),
            is_stranded: false,
        })
    }

    /// Forgets the last frame. `commands` is the host's command buffer, if there is one.
    pub fn restart(&mut self, commands: vk::CommandBuffer) {
        for (lane, mark) in self.lanes.iter_mut().zip(self.promised) {
            lane.signals.clear();
            *lane = Lane { signals: std::mem::take(&mut lane.signals), mark, ..Lane::default() };
        }
        self.batches.clear();
        (self.queue, self.commands) = (Queue::Main, commands);
    }

    /// The command buffer to record the next command into.
    #[inline]
    pub fn commands(&mut self) -> vk::CommandBuffer {
        self.lanes[self.queue as usize].has_commands = true;
        self.commands
    }

    #[inline]
    pub fn has_waited(&self) -> bool {
        self.lanes[self.queue as usize].has_waited
    }

    pub fn select(&mut self, gpu: &Arc<Gpu>, pools: &mut CommandPools, queue: Queue) -> Result<()> {
        self.commands = match &mut self.lanes[queue as usize].open {
            Some(open) => *open,
            closed => *closed.insert(pools.begin_primary(gpu, queue)?),
        };
        self.queue = queue;
        Ok(())
    }

    pub fn signal(&mut self, gpu: &Arc<Gpu>, pools: &mut CommandPools) -> Result<()> {
        self.close(gpu, self.queue)?;
        let lane = &mut self.lanes[self.queue as usize];
        lane.signals.push(lane.mark);
        self.select(gpu, pools, self.queue)
    }

    pub fn await_signal(&mut self, gpu: &Arc<Gpu>, pools: &mut CommandPools, signal: Signal) -> Result<()> {
        if self.lanes[self.queue as usize].has_commands {
            self.close(gpu, self.queue)?;
        }
        let value = self.lanes[self.queue.other() as usize].signals[signal.0 as usize];
        let lane = &mut self.lanes[self.queue as usize];
        (lane.wait, lane.has_waited) = (lane.wait.max(Some(value)), true);
        self.select(gpu, pools, self.queue)
    }

    /// Ends the open batch of `queue`. An empty command buffer stays open for the next.
    fn close(&mut self, gpu: &Gpu, queue: Queue) -> Result<()> {
        let at = |queue: Queue, value| {
            let semaphore = self.timelines[queue as usize].raw;
            vk::SemaphoreSubmitInfo::default()
                .semaphore(semaphore)
                .value(value)
                .stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        };
        let lane = &mut self.lanes[queue as usize];
        let has_commands = std::mem::take(&mut lane.has_commands);
        let ended = lane.open.take_if(|_| has_commands);
        ended.map_or(Ok(()), |ended| commands::end(gpu, ended))?;
        lane.mark += 1;
        self.batches.push(Batch {
            queue,
            commands: ended.map(|ended| vk::CommandBufferSubmitInfo::default().command_buffer(ended)),
            wait: lane.wait.take().map(|value| at(queue.other(), value)),
            signal: at(queue, lane.mark),
        });
        Ok(())
    }

    /// Closes the frame's last batch. It waits for the compute queue, so that the frame is over when it is.
    pub fn finish(&mut self, gpu: &Gpu) -> Result<()> {
        let compute = self.lanes[Queue::Compute as usize].mark;
        let waits = self.batches.iter().filter(|batch| batch.queue == Queue::Main).flat_map(|batch| batch.wait);
        let awaited = waits.map(|wait| wait.value).chain(self.lanes[Queue::Main as usize].wait).max();
        if compute > awaited.unwrap_or(self.promised[Queue::Compute as usize]) {
            self.close(gpu, Queue::Main)?;
            self.lanes[Queue::Main as usize].wait = Some(compute);
        }
        // Lavapipe still touches the semaphore that a batch waited for after that batch has signalled. Were it the
        // last, dropping the renderer could destroy the semaphore too early.
        if gpu.is_software() && self.lanes[Queue::Main as usize].wait.is_some() {
            self.close(gpu, Queue::Main)?;
        }
        self.close(gpu, Queue::Main)
    }

    /// Leaves the batches for the host to submit.
    pub fn hand_over(&mut self) {
        self.promised = self.lanes.each_ref().map(|lane| lane.mark);
    }

    pub fn submit(&mut self, gpu: &Gpu) -> Result<()> {
        for index in 0..self.batches.len() {
            let batch = self.batches[index];
            // SAFETY: its commands are ended and for this queue, and what it waits for has been submitted.
            let submit = || unsafe { gpu.submit(batch.queue, batch.submit_info(), vk::Fence::null()) };
            match submit() {
                // Earlier batches have changed layouts and owners, so the frame cannot count as never begun.
                // Letting them finish may free the memory that was lacking.
                Err(_) if index > 0 => {
                    self.is_stranded = self.wait(gpu, self.promised).and_then(|()| submit()).is_err();
                    self.check_not_stranded()?;
                }
                outcome => outcome?,
            }
            self.promised[batch.queue as usize] = batch.signal.value;
        }
        self.batches.clear();
        Ok(())
    }

    pub fn check_not_stranded(&self) -> Result<()> {
        ensure!(
            !self.is_stranded,
            DeviceLost,
            "Vulkan took only part of a frame, so its resources are in no known state"
        );
        Ok(())
    }

    /// How far the main queue has come.
    pub fn reached(&self, gpu: &Gpu) -> Result<u64> {
        // SAFETY: the semaphore is a timeline.
        unsafe { gpu.device.get_semaphore_counter_value(self.timelines[Queue::Main as usize].raw) }
            .during("tell which frames have finished")
    }

    pub fn wait(&self, gpu: &Gpu, marks: Marks) -> Result<()> {
        let semaphores = self.timelines.each_ref().map(|timeline| timeline.raw);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&marks);
        // SAFETY: the semaphores are timelines.
        unsafe { gpu.device.wait_semaphores(&info, gpu.timeout.nanoseconds()) }.during("wait for a frame")
    }

    pub fn leak(&mut self) {
        self.timelines.iter_mut().for_each(Owned::leak);
    }
}
