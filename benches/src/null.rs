//! A back end that does nothing, so that what is measured is the graph's own share.

use std::hint::black_box;

use framewright::backend::{
    Backend, Barrier, Bound, BufferId, Census, Device, DeviceFacts, FormatSupport, FrameId, FrameSetup, HeapId,
    HeapSpec, Imported, Launch, Memory, MemoryBarrier, MemoryClass, MemoryNeed, NativeSetup, Object, PipelineId,
    PipelineSpec, Rendering, ResourceDesc, ResourceId, ResourceSpec, Sharing, Slice, Transfer, View,
};
use framewright::{IndexFormat, Rect, Renderer, Result, Usage};
use slotmap::KeyData;

/// How many commands of some kinds were given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Draws and dispatches.
    pub launches: u64,
    /// Resources bound to shaders.
    pub bindings: usize,
    /// Blocks of loose uniforms.
    pub uniform_blocks: usize,
}

/// Takes every command and drops it. Each frame retires at once.
pub struct Null {
    facts: DeviceFacts,
    frame: FrameId,
    made: u32,
    destroyed: u32,
    tally: Tally,
}

impl Null {
    /// A renderer on a device that can do everything.
    pub fn renderer() -> Renderer<Self> {
        let mut support = FormatSupport::default();
        (support.usage, support.samples) = (Usage::TEXTURE, 2 | 4 | 8);
        (support.filters, support.blends, support.blits) = (true, true, true);
        let mut facts = DeviceFacts::new("null", Sharing::Placed, |_| support);
        (facts.limits.texture_size, facts.limits.color_attachments) = (16384, 8);
        (facts.limits.group_invocations, facts.limits.group_size) = (1024, [1024, 1024, 64]);
        Renderer::new(Self { facts, frame: FrameId::default(), made: 0, destroyed: 0, tally: Tally::default() })
    }

    /// How many heaps, resources and pipelines it was ever asked for.
    pub fn objects_made(&self) -> u32 {
        self.made
    }

    /// The commands of the last frame.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    fn make<Id: From<KeyData>>(&mut self) -> Id {
        self.made += 1;
        KeyData::from_ffi(self.made.into()).into()
    }
}

/// Keeps the compiler from dropping the work that made a command's arguments.
#[inline]
fn sink<T: ?Sized>(arguments: &T) {
    black_box(arguments);
}

impl Device for Null {
    fn facts(&self) -> &DeviceFacts {
        &self.facts
    }

    fn memory_need(&mut self, spec: &ResourceSpec) -> Result<MemoryNeed> {
        let bytes = match spec.desc {
            ResourceDesc::Texture(desc) => desc.packed_bytes(desc.whole()) * u64::from(desc.samples),
            ResourceDesc::Buffer(bytes) => bytes,
        };
        Ok(MemoryNeed::new(bytes, 256, MemoryClass(0)))
    }

    fn create_heap(&mut self, _: &HeapSpec) -> Result<HeapId> {
        Ok(self.make())
    }

    fn create_resource(&mut self, _: &str, spec: &ResourceSpec, _: Memory) -> Result<ResourceId> {
        Ok(match spec.desc {
            ResourceDesc::Texture(_) => ResourceId::Texture(self.make()),
            ResourceDesc::Buffer(_) => ResourceId::Buffer(self.make()),
        })
    }

    fn create_pipeline(&mut self, _: &PipelineSpec<'_>) -> Result<PipelineId> {
        Ok(self.make())
    }

    fn destroy(&mut self, _: Object) {
        self.destroyed += 1;
    }

    fn read_buffer(&mut self, _: BufferId, _: &mut [u8]) -> Result<()> {
        Ok(())
    }

    fn retired(&mut self) -> Result<FrameId> {
        Ok(self.frame)
    }

    fn wait(&mut self, _: FrameId) -> Result<()> {
        Ok(())
    }

    fn end_frame(&mut self) -> Result<()> {
        Ok(())
    }

    fn abandon_frame(&mut self) {}

    fn barriers(&mut self, memory: Option<MemoryBarrier>, barriers: &[Barrier]) {
        sink(&(memory, barriers));
    }

    fn begin_rendering(&mut self, rendering: &Rendering<'_>) -> Result<()> {
        sink(rendering);
        Ok(())
    }

    fn end_rendering(&mut self) {}

    fn set_viewport(&mut self, viewport: Rect, scissor: Rect) {
        sink(&(viewport, scissor));
    }

    fn bind_pipeline(&mut self, pipeline: PipelineId) {
        sink(&pipeline);
    }

    fn bind_resources(&mut self, resources: &[Bound], uniforms: &[u8]) -> Result<()> {
        self.tally.bindings += resources.len();
        self.tally.uniform_blocks += usize::from(!uniforms.is_empty());
        sink(&(resources, uniforms));
        Ok(())
    }

    fn bind_geometry(&mut self, vertices: &[Slice], indices: Option<(Slice, IndexFormat)>) {
        sink(&(vertices, indices));
    }

    fn launch(&mut self, launch: &Launch) {
        self.tally.launches += 1;
        sink(launch);
    }

    fn transfer(&mut self, transfer: &Transfer<'_>) -> Result<()> {
        sink(transfer);
        Ok(())
    }

    fn census(&self) -> Census {
        Census::new((self.made - self.destroyed) as usize, 0)
    }
}

impl Backend for Null {
    type Target = ();
    type TextureImport = Imported;
    type BufferImport = Imported;
    type Context = ();
    type RawTexture = View;
    type RawBuffer = BufferId;

    fn import_texture(&mut self, texture: &Imported) -> Result<Imported> {
        Ok(*texture)
    }

    fn import_buffer(&mut self, buffer: &Imported) -> Result<Imported> {
        Ok(*buffer)
    }

    fn begin_frame(&mut self, (): (), setup: FrameSetup) -> Result<()> {
        (self.frame, self.tally) = (setup.id, Tally::default());
        Ok(())
    }

    fn raw_texture(&mut self, view: View) -> Result<View> {
        Ok(view)
    }

    fn raw_buffer(&mut self, buffer: BufferId) -> BufferId {
        buffer
    }

    fn native(&mut self, setup: NativeSetup, body: impl FnOnce(&())) {
        sink(&setup);
        body(&());
    }
}
