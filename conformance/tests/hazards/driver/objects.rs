//! The driver's objects, and the rules for their lifetimes.

use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk::{self, Handle};

use super::State;
use super::entry::outcome;
use super::queue::{Fence, Semaphore};
use super::recording::{CommandBuffer, Pipeline};
use super::resources::{Buffer, Image, Memory, View};
use super::spirv::ShaderUse;
use crate::checker::{FaultKind, Point, QUEUES, ResourceId};

pub struct CommandPool {
    pub family: u32,
    pub buffers: Vec<vk::CommandBuffer>,
}

pub trait Stored: Sized {
    fn within(data: &mut Data) -> Option<&mut Self>;
}

macro_rules! data {
    ($($name:ident($type:ty),)*) => {
        pub enum Data {
            Plain,
            $($name($type),)*
        }
        $(impl Stored for $type {
            fn within(data: &mut Data) -> Option<&mut Self> {
                if let Data::$name(stored) = data { Some(stored) } else { None }
            }
        })*
    };
}

data! {
    Memory(Memory),
    Image(Image),
    Buffer(Buffer),
    View(View),
    Shader(Vec<ShaderUse>),
    Pipeline(Arc<Pipeline>),
    Semaphore(Semaphore),
    Fence(Fence),
    CommandPool(CommandPool),
    CommandBuffer(Box<CommandBuffer>),
}

struct Object {
    kind: vk::ObjectType,
    data: Data,
    is_alive: bool,
    last_use: [Option<Point>; QUEUES],
}

/// Handles are never used again, so a stale one is always noticed.
#[derive(Default)]
pub struct Objects {
    first_handle: u64,
    all: Vec<Object>,
}

impl Objects {
    /// The handles below this stand for the queues and the physical device.
    const RESERVED: u64 = 16;

    pub fn new(driver: u32) -> Self {
        Self { first_handle: (u64::from(driver) << u32::BITS) + Self::RESERVED, all: Vec::new() }
    }

    pub fn reserved<H: Handle>(&self, index: u32) -> H {
        H::from_raw(self.first_handle - Self::RESERVED + u64::from(index))
    }

    fn object(&mut self, handle: u64) -> &mut Object {
        &mut self.all[(handle - self.first_handle) as usize]
    }

    pub fn get<T: Stored>(&mut self, handle: impl Handle) -> &mut T {
        self.find(handle.as_raw()).expect("a handle is of the type that its command takes")
    }

    pub fn find<T: Stored>(&mut self, handle: u64) -> Option<&mut T> {
        T::within(&mut self.object(handle).data)
    }

    pub fn living(&self) -> Vec<String> {
        let alive = self.all.iter().enumerate().filter(|(_, object)| object.is_alive);
        alive.map(|(index, object)| format!("{:?} {index} was never destroyed", object.kind)).collect()
    }
}

impl State {
    pub(super) fn add<H: Handle>(&mut self, data: Data) -> VkResult<H> {
        self.may_run_out()?;
        self.counts.created += 1;
        self.objects.all.push(Object { kind: H::TYPE, data, is_alive: true, last_use: [None; QUEUES] });
        Ok(H::from_raw(self.objects.first_handle + self.objects.all.len() as u64 - 1))
    }

    pub(super) fn create<H: Handle>(&mut self, out: *mut H, data: Data) -> vk::Result {
        // SAFETY: the caller of a command that creates an object has room for its handle.
        outcome(|| self.add(data).map(|handle| unsafe { out.write(handle) }))
    }

    pub(super) fn destroy(&mut self, handle: impl Handle) {
        let handle = handle.as_raw();
        if handle != 0 {
            self.expect_idle(handle, "destroyed");
            let was_alive = std::mem::replace(&mut self.objects.object(handle).is_alive, false);
            self.require(was_alive, "an object is destroyed twice");
            self.checker.forget(ResourceId(handle));
        }
    }

    pub(super) fn expect_idle(&mut self, handle: u64, fate: &str) {
        let Object { kind, last_use, .. } = *self.objects.object(handle);
        if last_use.into_iter().flatten().any(|at| !self.checker.order.is_finished(at)) {
            let name = self.checker.name(ResourceId(handle));
            self.checker.report(FaultKind::InFlight, format!("{kind:?} {name} is {fate} while the GPU may use it"));
        }
    }

    /// Notes that the work up to `at` needs an object.
    pub(super) fn mark_used(&mut self, handle: u64, at: Point) {
        let object = self.objects.object(handle);
        object.last_use[at.queue] = Some(at);
        if !object.is_alive {
            let text =
                format!("{:?} {} is used after its destruction", object.kind, self.checker.name(ResourceId(handle)));
            self.checker.report(FaultKind::InFlight, text);
        }
    }
}
