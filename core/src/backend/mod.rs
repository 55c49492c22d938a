//! The seam between the graph and a GPU API. Only people who write a back end need it.
//!
//! A back end translates, and decides nothing: `core` checks every argument, chooses every barrier, and destroys
//! an object only after the last frame that used it has retired.
//!
//! The methods trust their arguments, so a back end must keep `&mut Self` from its users. Its constructors return
//! a [`Renderer`](crate::Renderer), which lends the back end out only by shared reference.

mod abilities;
mod choice;
mod commands;
mod exclusive;
mod facts;
mod messages;
mod null;
mod objects;
mod timeout;

use std::time::Duration;

pub use abilities::{Abilities, DepthResolves, ResolveMode};
pub use choice::DeviceChoice;
pub use commands::{
    Barrier, Bound, ColorAttachment, CountedDraws, DepthAttachment, DepthResolve, Handover, Launch, Load,
    MemoryBarrier, NativeSetup, Rendering, ShadingRate, Signal, Slice, Transfer, View,
};
pub use exclusive::with_drivers_locked;
pub use facts::{DeviceFacts, FormatSupport, Limits, Sharing};
pub use messages::Messages;
pub use null::{Call, Null, Observer};
pub use objects::{
    BufferId, Census, HeapId, HeapSpec, Imported, Memory, MemoryClass, MemoryNeed, Object, PipelineId, PipelineSpec,
    ResourceDesc, ResourceId, ResourceSpec, TextureId, VertexAttribute, VertexSlot,
};
pub use timeout::Timeout;

pub use crate::resource::ClearColor;

use crate::Result;
use crate::pipeline::IndexFormat;
use crate::resource::{Queue, Rect};

/// Counts a renderer's recorded frames, from 1. The default comes before them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FrameId(pub u64);

/// What a frame needs before its first command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameSetup {
    /// The frame. After [`Device::abandon_frame`], the same id comes again.
    pub id: FrameId,
    /// How many timestamps it writes.
    pub timestamps: u32,
}

/// The part of a back end that names none of its API's types.
pub trait Device {
    /// What the device can do.
    fn facts(&self) -> &DeviceFacts;

    /// The memory that a resource would take in a heap.
    fn memory_need(&mut self, spec: &ResourceSpec) -> Result<MemoryNeed>;
    /// Allocates a heap.
    fn create_heap(&mut self, spec: &HeapSpec) -> Result<HeapId>;
    /// Makes a texture or buffer. `name` is for debuggers.
    fn create_resource(&mut self, name: &str, spec: &ResourceSpec, memory: Memory) -> Result<ResourceId>;
    /// Builds a pipeline. It may be called between any two commands, and must not disturb them.
    fn create_pipeline(&mut self, spec: &PipelineSpec<'_>) -> Result<PipelineId>;
    /// Like `create_pipeline`, but the driver's work may go on in the background. The pipeline is not bound until
    /// [`finish_pipeline`](Self::finish_pipeline) has said that it is ready, though it may be destroyed.
    fn begin_pipeline(&mut self, spec: &PipelineSpec<'_>) -> Result<PipelineId> {
        self.create_pipeline(spec)
    }
    /// Whether a pipeline that was begun is ready. With `waits`, it waits until it is.
    fn finish_pipeline(&mut self, _pipeline: PipelineId, _waits: bool) -> Result<bool> {
        Ok(true)
    }
    /// Destroys an object, with all that was cached for it. A dropped renderer destroys each one, unless its last
    /// [wait](Self::wait) timed out: the GPU may then be using any of them, and the back end must leak them.
    fn destroy(&mut self, object: Object);
    /// Fills `bytes` from the start of a [`Memory::Readback`] buffer that a retired frame wrote.
    fn read_buffer(&mut self, buffer: BufferId, bytes: &mut [u8]) -> Result<()>;

    /// The last frame that the GPU has finished, as have all before it. It never waits.
    fn retired(&mut self) -> Result<FrameId>;
    /// Waits until `frame` has retired. It is an error if only the host can know that, and has not said so.
    /// This and every other wait for the GPU ends after a [`Timeout`].
    fn wait(&mut self, frame: FrameId) -> Result<()>;
    /// Ends the frame, and submits it unless the host does. After an error, `abandon_frame` follows.
    fn end_frame(&mut self) -> Result<()>;
    /// Gives up a frame that was begun and failed. No render pass or label is open.
    fn abandon_frame(&mut self);

    /// Records barriers, outside any render pass. `memory` takes effect before the others.
    fn barriers(&mut self, memory: Option<MemoryBarrier>, barriers: &[Barrier]);
    /// Opens a render pass.
    fn begin_rendering(&mut self, rendering: &Rendering<'_>) -> Result<()>;
    /// Closes the render pass, and resolves.
    fn end_rendering(&mut self);
    /// Sets the viewport and the scissor, with `y` counted from row 0.
    fn set_viewport(&mut self, viewport: Rect, scissor: Rect);
    /// Binds a pipeline. Each pass binds its own, then its resources, then its vertex and index buffers.
    fn bind_pipeline(&mut self, pipeline: PipelineId);
    /// Binds one resource for each of the bound program's bindings, and its block of loose uniforms.
    fn bind_resources(&mut self, resources: &[Bound], uniforms: &[u8]) -> Result<()>;
    /// Binds one buffer for each of the bound pipeline's vertex slots, and the indices.
    fn bind_geometry(&mut self, vertices: &[Slice], indices: Option<(Slice, IndexFormat)>);
    /// Draws or dispatches.
    fn launch(&mut self, launch: &Launch);
    /// Draws as many times as a buffer says. It is called only with [`Abilities::INDIRECT_COUNT`].
    fn draw_counted(&mut self, _draws: &CountedDraws) {}
    /// Copies, outside any render pass.
    fn transfer(&mut self, transfer: &Transfer<'_>) -> Result<()>;

    /// Whether labels reach anyone. If not, most calls of the next two are left out.
    fn shows_labels(&self) -> bool {
        true
    }
    /// Opens a named region for debuggers. A region lies wholly inside a render pass or wholly around it.
    fn begin_label(&mut self, _name: &str) {}
    /// Closes the region.
    fn end_label(&mut self) {}
    /// Notes the time at which all earlier commands have finished. Each index of the frame is written once.
    fn write_timestamp(&mut self, _index: u32) {}
    /// Appends the timestamps of a frame that has retired since the last one began, counted from any one origin.
    fn read_timestamps(&mut self, _frame: FrameId, _times: &mut Vec<Duration>) -> Result<()> {
        Ok(())
    }

    /// Sends later commands to `queue`. A frame starts and ends on the main one.
    /// This and the next two are called only if [`Backend::has_compute_queue`].
    fn select_queue(&mut self, _queue: Queue) -> Result<()> {
        Ok(())
    }
    /// Ends the selected queue's batch with a signal. The compute queue's last command is always this.
    fn signal(&mut self) -> Result<()> {
        Ok(())
    }
    /// Makes all later commands on the selected queue wait for an earlier signal of the other.
    fn await_signal(&mut self, _signal: Signal) -> Result<()> {
        Ok(())
    }

    /// What the back end holds.
    fn census(&self) -> Census;
    /// Takes the warnings and errors that the driver's validation has reported.
    fn take_messages(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// A native pass that may be recorded on any thread.
#[non_exhaustive]
pub struct Job<'a, B: Backend> {
    /// Where it runs.
    pub setup: NativeSetup,
    /// Records it. Call it once.
    pub body: &'a mut (dyn FnMut(&B::Context) + Send),
}

/// A GPU API that frames can run on.
pub trait Backend: Device + Sized + 'static {
    /// Where a frame is recorded to. The default is the back end's own commands, which it submits itself.
    type Target: Default;
    /// One of the host's textures.
    type TextureImport;
    /// One of the host's buffers.
    type BufferImport;
    /// What a native pass records with.
    type Context;
    /// A texture as a native pass sees it.
    type RawTexture: Copy + Send + Sync;
    /// A buffer as a native pass sees it.
    type RawBuffer: Copy + Send + Sync;

    /// Learns of a texture that the frame being declared uses.
    fn import_texture(&mut self, texture: &Self::TextureImport) -> Result<Imported>;
    /// Learns of a buffer that the frame being declared uses.
    fn import_buffer(&mut self, buffer: &Self::BufferImport) -> Result<Imported>;

    /// Whether a frame recorded to `target` can use a second queue.
    fn has_compute_queue(&self, _target: &Self::Target) -> bool {
        false
    }
    /// Starts a frame. Its resources are made after this, and before its first command.
    fn begin_frame(&mut self, target: Self::Target, setup: FrameSetup) -> Result<()>;

    /// A view, for a native pass.
    fn raw_texture(&mut self, view: View) -> Result<Self::RawTexture>;
    /// A buffer, for a native pass.
    fn raw_buffer(&mut self, buffer: BufferId) -> Self::RawBuffer;
    /// Where a buffer starts in the device's address space. It is called only with [`Abilities::ADDRESSES`].
    fn address(_context: &Self::Context, _buffer: Self::RawBuffer) -> u64 {
        0
    }
    /// Runs a native pass, which may leave any state bound.
    fn native(&mut self, setup: NativeSetup, body: impl FnOnce(&Self::Context));

    /// Whether `record_jobs` and `replay` work. If not, parallel passes run like other native ones.
    fn records_in_parallel(&self) -> bool {
        false
    }
    /// Records the jobs on up to `threads` threads, before the frame's first command.
    fn record_jobs(&mut self, _jobs: &mut [Job<'_, Self>], _threads: usize) -> Result<()> {
        Ok(())
    }
    /// Runs what `jobs[index]` recorded.
    fn replay(&mut self, _index: usize) {}
}
