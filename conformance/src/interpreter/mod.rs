//! A back end that runs random graphs on the CPU.

mod attachments;
mod memory;
mod transfers;
mod twins;

use std::convert::Infallible;

use framewright::backend::{
    Barrier, Bound, BufferId, Census, CountedDraws, Device, DeviceFacts, FormatSupport, FrameSetup, HeapId, HeapSpec,
    Imported, Launch, Memory, MemoryBarrier, MemoryClass, MemoryNeed, NativeSetup, Object, PipelineId, PipelineSpec,
    Rendering, ResourceId, ResourceSpec, Sharing, Slice, Transfer, View,
};
use framewright::{
    Abilities, Backend, Error, ErrorKind, FrameId, IndexFormat, Layout, Program, RasterState, Rect, Renderer,
    ResolveMode, Result, Usage,
};
use slotmap::SlotMap;

use attachments::Attachments;
use memory::Store;
use twins::{Bindings, Invocation, Twin};

/// Small, so that resources of unlike sizes overlap in many ways.
const ALIGNMENT: u64 = 16;

/// A back end with no GPU, written against the public trait alone. It gives the bytes that a
/// [`RandomGraph`](crate::random::RandomGraph) must give on any other.
///
/// Resources that share a heap really share its bytes, and whatever a plan discards or does not store turns to
/// garbage, so a planning mistake gives wrong bytes. It runs every transfer but a linear blit. The only shaders that
/// it has are those of random graphs; any other is [`ErrorKind::Unsupported`].
pub struct Interpreter {
    facts: DeviceFacts,
    store: Store,
    pipelines: SlotMap<PipelineId, (Twin, Program, RasterState)>,
    pipeline: PipelineId,
    bindings: Bindings,
    attachments: Attachments,
    open_frame: FrameId,
    retired: FrameId,
}

impl Interpreter {
    /// A renderer with every format, all the abilities that random graphs use, and two queues.
    pub fn renderer() -> Renderer<Self> {
        let mut facts = DeviceFacts::new("", Sharing::Placed, |_| {
            let mut support = FormatSupport::default();
            (support.usage, support.blits, support.samples) = (Usage::TEXTURE, true, 4);
            support
        });
        facts.abilities = Abilities::LAYERED
            | Abilities::MULTIVIEW
            | Abilities::VOLUME_SLICES
            | Abilities::INDEPENDENT_BLEND
            | Abilities::INDIRECT_COUNT;
        facts.depth_resolves.depth = vec![ResolveMode::First, ResolveMode::Average, ResolveMode::Min, ResolveMode::Max];
        Self::imitating(&facts)
    }

    /// A renderer that claims another device's features and formats, and so gets the same random graphs.
    pub fn imitating(facts: &DeviceFacts) -> Renderer<Self> {
        let mut facts = facts.clone();
        // The driver keeps its name, since random graphs avoid the faults of some.
        facts.name = "interpreter".into();
        facts.timestamps = false;
        let (pipelines, pipeline, bindings, attachments, open_frame, retired) = Default::default();
        Renderer::new(Self {
            facts,
            store: Store::new(),
            pipelines,
            pipeline,
            bindings,
            attachments,
            open_frame,
            retired,
        })
    }
}

fn unsupported(what: &str) -> Error {
    Error::new(ErrorKind::Unsupported, format!("the interpreter has no {what}"))
}

impl Device for Interpreter {
    fn facts(&self) -> &DeviceFacts {
        &self.facts
    }

    fn memory_need(&mut self, spec: &ResourceSpec) -> Result<MemoryNeed> {
        let bytes = memory::size_of(spec.desc).next_multiple_of(ALIGNMENT);
        let class = MemoryClass(if self.facts.sharing == Sharing::Placed { 0 } else { bytes.into() });
        Ok(MemoryNeed::new(bytes, ALIGNMENT, class))
    }

    fn create_heap(&mut self, spec: &HeapSpec) -> Result<HeapId> {
        Ok(self.store.create_heap(spec.need.bytes))
    }

    fn create_resource(&mut self, _name: &str, spec: &ResourceSpec, memory: Memory) -> Result<ResourceId> {
        Ok(self.store.create_resource(spec.desc, memory))
    }

    fn create_pipeline(&mut self, spec: &PipelineSpec<'_>) -> Result<PipelineId> {
        Ok(self.pipelines.insert((Twin::of(spec.program)?, spec.program.clone(), spec.state)))
    }

    fn destroy(&mut self, object: Object) {
        match object {
            Object::Pipeline(id) => drop(self.pipelines.remove(id)),
            _ => self.store.destroy(object),
        }
    }

    fn read_buffer(&mut self, buffer: BufferId, bytes: &mut [u8]) -> Result<()> {
        bytes.copy_from_slice(self.store.buffer(buffer, 0..bytes.len() as u64));
        Ok(())
    }

    fn retired(&mut self) -> Result<FrameId> {
        Ok(self.retired)
    }

    fn wait(&mut self, _frame: FrameId) -> Result<()> {
        Ok(())
    }

    fn end_frame(&mut self) -> Result<()> {
        self.retired = self.open_frame;
        Ok(())
    }

    fn abandon_frame(&mut self) {}

    fn barriers(&mut self, _memory: Option<MemoryBarrier>, barriers: &[Barrier]) {
        for barrier in barriers.iter().filter(|barrier| barrier.from == Layout::Undefined) {
            if let ResourceId::Texture(texture) = barrier.resource {
                for mip in barrier.range.mip_levels() {
                    self.store.spoil(self.store.level_of(texture, barrier.range, mip), None);
                }
            }
        }
    }

    fn begin_rendering(&mut self, rendering: &Rendering<'_>) -> Result<()> {
        if rendering.formats.depth().is_some_and(|format| format.has_stencil()) {
            return Err(unsupported("stencil"));
        }
        self.attachments = Attachments::open(rendering, &mut self.store);
        Ok(())
    }

    fn end_rendering(&mut self) {
        std::mem::take(&mut self.attachments).close(&mut self.store);
    }

    fn set_viewport(&mut self, viewport: Rect, scissor: Rect) {
        (self.attachments.viewport, self.attachments.scissor) = (viewport, scissor);
    }

    fn bind_pipeline(&mut self, pipeline: PipelineId) {
        self.pipeline = pipeline;
    }

    fn bind_resources(&mut self, resources: &[Bound], uniforms: &[u8]) -> Result<()> {
        (self.bindings.resources, self.bindings.uniforms) = (resources.into(), uniforms.into());
        Ok(())
    }

    fn bind_geometry(&mut self, vertices: &[Slice], indices: Option<(Slice, IndexFormat)>) {
        (self.bindings.vertices, self.bindings.indices) = (vertices.into(), indices);
    }

    fn launch(&mut self, launch: &Launch) {
        let (twin, ref program, state) = self.pipelines[self.pipeline];
        let invocation = Invocation { program, state, bindings: &self.bindings, store: &mut self.store };
        invocation.run(twin, launch, &self.attachments);
    }

    fn draw_counted(&mut self, draws: &CountedDraws) {
        let stride = u64::from(draws.stride());
        for index in 0..self.store.words(draws.count)[0].min(draws.most()) {
            let mut one = draws.arguments;
            (one.offset, one.bytes) = (one.offset + u64::from(index) * stride, stride);
            self.launch(&if draws.is_indexed { Launch::DrawIndexedIndirect(one) } else { Launch::DrawIndirect(one) });
        }
    }

    fn transfer(&mut self, transfer: &Transfer<'_>) -> Result<()> {
        transfers::run(&mut self.store, *transfer)
    }

    fn census(&self) -> Census {
        let census = self.store.census();
        Census::new(census.objects + self.pipelines.len(), census.bytes)
    }
}

impl Backend for Interpreter {
    type Target = ();
    type TextureImport = Infallible;
    type BufferImport = Infallible;
    type Context = ();
    type RawTexture = View;
    type RawBuffer = BufferId;

    fn import_texture(&mut self, texture: &Infallible) -> Result<Imported> {
        match *texture {}
    }

    fn import_buffer(&mut self, buffer: &Infallible) -> Result<Imported> {
        match *buffer {}
    }

    fn has_compute_queue(&self, _target: &()) -> bool {
        self.facts.compute
    }

    fn begin_frame(&mut self, _target: (), setup: FrameSetup) -> Result<()> {
        self.open_frame = setup.id;
        Ok(())
    }

    fn raw_texture(&mut self, view: View) -> Result<View> {
        Ok(view)
    }

    fn raw_buffer(&mut self, buffer: BufferId) -> BufferId {
        buffer
    }

    fn native(&mut self, _setup: NativeSetup, body: impl FnOnce(&())) {
        body(&());
    }
}
