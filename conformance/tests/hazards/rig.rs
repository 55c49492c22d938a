//! A renderer on the checking driver, with a host that submits frames in any of the three ways.

use std::collections::VecDeque;

use ash::vk;
use framewright::{Frame, FrameId, Queue, Readback, Renderer, Result, State, Usage};
use framewright_vulkan::{BufferImport, Settings, Target, TextureImport, Vulkan};

use crate::checker::{Fault, FaultKind};
use crate::driver::{ARRIVED, Driver, Queues};
use crate::host::{Host, Ticket};
use crate::passes::PICTURE;

const FRAMES_IN_FLIGHT: usize = 3;

/// Who submits a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Submitted,
    HostCommandBuffer,
    Batches,
}

impl Form {
    pub const ALL: [Self; 3] = [Self::Submitted, Self::HostCommandBuffer, Self::Batches];
}

pub fn start(driver: &Driver) -> Result<Renderer<Vulkan>> {
    start_with(driver, Settings::new())
}

fn start_with(driver: &Driver, settings: Settings) -> Result<Renderer<Vulkan>> {
    // SAFETY: the driver keeps to the specification, and each caller keeps it for longer than the renderer.
    unsafe { Vulkan::headless_with(driver.entry(), &settings.frames_in_flight(FRAMES_IN_FLIGHT)) }
}

pub struct Rig {
    pub form: Form,
    pub host: Host,
    /// What the next frame's first submission waits for, if the host makes it.
    pub waits: Vec<vk::SemaphoreSubmitInfo<'static>>,
    unretired: VecDeque<(FrameId, Ticket)>,
    images: Vec<TextureImport>,
    buffers: Vec<BufferImport>,
    pub renderer: Renderer<Vulkan>,
    pub driver: Driver,
}

impl Rig {
    pub fn new(queues: Queues, form: Form) -> Self {
        Self::on(Driver::new(queues), form)
    }

    pub fn on(driver: Driver, form: Form) -> Self {
        let renderer = start(&driver).unwrap();
        Self::around(renderer, driver, form)
    }

    /// A rig whose device has all that native passes can declare.
    pub fn with_native_abilities(queues: Queues, form: Form) -> Self {
        let driver = Driver::new(queues);
        let renderer = start_with(&driver, Settings::new().native_abilities(true)).unwrap();
        Self::around(renderer, driver, form)
    }

    fn around(renderer: Renderer<Vulkan>, driver: Driver, form: Form) -> Self {
        let host = Host::new(renderer.backend());
        let (waits, unretired, images, buffers) = Default::default();
        Self { form, host, waits, unretired, images, buffers, renderer, driver }
    }

    /// A picture of the host's, which nothing has used yet.
    pub fn image(&mut self, entry: State, exit: State) -> TextureImport {
        let image = self.renderer.backend().allocate_texture(PICTURE, Usage::TEXTURE).unwrap();
        self.images.push(image.clone());
        // SAFETY: the rig keeps the image alive, and the driver reports a state that is not true.
        unsafe { TextureImport::new(image.image(), PICTURE, Usage::TEXTURE, entry, exit) }
    }

    /// A buffer of the host's, with room for a picture.
    pub fn buffer(&mut self, entry: State, exit: State) -> BufferImport {
        let bytes = PICTURE.packed_bytes(PICTURE.whole());
        let buffer = self.renderer.backend().allocate_buffer(bytes, Usage::BUFFER).unwrap();
        self.buffers.push(buffer.clone());
        // SAFETY: as in `image`.
        unsafe { BufferImport::new(buffer.buffer(), bytes, Usage::BUFFER, entry, exit) }
    }

    #[track_caller]
    pub fn frame<T>(&mut self, declare: impl FnOnce(&mut Frame<'_, Vulkan>) -> T) -> T {
        self.try_frame(declare).unwrap()
    }

    pub fn try_frame<T>(&mut self, declare: impl FnOnce(&mut Frame<'_, Vulkan>) -> T) -> Result<T> {
        self.retire_all_but(FRAMES_IN_FLIGHT - 1);
        let mut frame = self.renderer.frame();
        let declared = declare(&mut frame);
        let waits = std::mem::take(&mut self.waits);
        match self.form {
            Form::Submitted => drop(frame.submit(&mut ())?),
            Form::HostCommandBuffer => {
                let commands = self.host.begin(Queue::Main);
                // SAFETY: it is recording, and is submitted next.
                let id = frame.record(unsafe { Target::command_buffer(commands) }, &mut ())?;
                self.unretired.push_back((id, self.host.submit(Queue::Main, commands, &waits)));
            }
            Form::Batches => {
                // SAFETY: they are submitted next, in order.
                let id = frame.record(unsafe { Target::batches() }, &mut ())?;
                let (mut ours, mut last) = (waits, None);
                for batch in self.renderer.backend().batches() {
                    let waits = [batch.waits(), &std::mem::take(&mut ours)].concat();
                    last =
                        Some(self.host.submit_batch(batch.queue(), batch.command_buffers(), &waits, batch.signals()));
                }
                self.unretired.extend(last.map(|ticket| (id, ticket)));
            }
        }
        Ok(declared)
    }

    fn retire_all_but(&mut self, count: usize) {
        for (id, ticket) in self.unretired.drain(..self.unretired.len().saturating_sub(count)) {
            self.host.wait(ticket);
            // SAFETY: its semaphore has just been seen.
            unsafe { self.renderer.backend().retire(id) };
        }
    }

    /// Waits for every frame.
    pub fn finish(&mut self) {
        self.retire_all_but(0);
        self.renderer.finish().unwrap();
    }

    /// Tears everything down, and gives all faults.
    pub fn verdict(mut self) -> Vec<Fault> {
        self.retire_all_but(0);
        self.host.wait_for_all();
        let Self { host, images, buffers, renderer, driver, .. } = self;
        drop((host, renderer, images, buffers));
        driver.verdict()
    }

    pub fn fault_kinds(self) -> Vec<FaultKind> {
        let mut kinds: Vec<_> = self.verdict().iter().map(|fault| fault.kind).collect();
        kinds.sort();
        kinds.dedup();
        kinds
    }

    #[track_caller]
    pub fn assert_sound(self, context: impl std::fmt::Debug) {
        let faults = self.verdict();
        assert!(faults.is_empty(), "{context:?}: {faults:#?}");
    }
}

/// Runs `test` with each arrangement of queues and each way to submit, and requires that nothing is reported.
#[track_caller]
pub fn everywhere(test: impl Fn(&mut Rig)) {
    for queues in Queues::ALL {
        for form in Form::ALL {
            let mut rig = Rig::new(queues, form);
            test(&mut rig);
            rig.assert_sound((queues, form));
        }
    }
}

/// Whether the read-back has come, and was taken only after the GPU had written it.
pub fn has_arrived(readback: &Readback) -> bool {
    readback.take().is_some_and(|data| data.bytes.iter().all(|&byte| byte == ARRIVED))
}
