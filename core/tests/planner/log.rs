//! A back end that only notes what it is told.

use std::cell::RefCell;

use framewright::backend::*;
use framewright::{Format, IndexFormat, Rect, Renderer, Result, Usage};
use slotmap::SlotMap;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Barriers(Option<MemoryBarrier>, Vec<Barrier>),
    Rendering(Vec<ColorAttachment>, Option<DepthAttachment>),
    Label(String),
    Uniforms(Vec<u8>),
    Launch(Launch),
    Flip,
    Transfer,
    Signal,
    Await,
}

pub struct Log {
    facts: DeviceFacts,
    heaps: SlotMap<HeapId, u64>,
    textures: SlotMap<TextureId, Usage>,
    buffers: SlotMap<BufferId, ()>,
    pipelines: SlotMap<PipelineId, ()>,
    frame: FrameId,
    /// The last frame's.
    pub commands: Vec<Command>,
    pub usages: Vec<(String, Usage)>,
    pub import_ids: RefCell<SlotMap<TextureId, ()>>,
}

pub fn renderer() -> Renderer<Log> {
    let facts = DeviceFacts::new("log", Sharing::Placed, |format| {
        let mut support = FormatSupport::default();
        if format != Format::Depth24Stencil8 {
            support.usage =
                if format.image_qualifier().is_some() { Usage::TEXTURE } else { Usage::TEXTURE - Usage::STORAGE };
            (support.filters, support.blends, support.blits, support.samples) = (!format.is_integer(), true, true, 4);
        }
        support
    });
    Renderer::new(Log {
        facts,
        heaps: SlotMap::default(),
        textures: SlotMap::default(),
        buffers: SlotMap::default(),
        pipelines: SlotMap::default(),
        frame: FrameId::default(),
        commands: Vec::new(),
        usages: Vec::new(),
        import_ids: RefCell::default(),
    })
}

impl Device for Log {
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

    fn create_heap(&mut self, spec: &HeapSpec) -> Result<HeapId> {
        Ok(self.heaps.insert(spec.need.bytes))
    }

    fn create_resource(&mut self, name: &str, spec: &ResourceSpec, _: Memory) -> Result<ResourceId> {
        self.usages.push((name.to_owned(), spec.usage));
        Ok(match spec.desc {
            ResourceDesc::Texture(_) => ResourceId::Texture(self.textures.insert(spec.usage)),
            ResourceDesc::Buffer(_) => ResourceId::Buffer(self.buffers.insert(())),
        })
    }

    fn create_pipeline(&mut self, _: &PipelineSpec<'_>) -> Result<PipelineId> {
        Ok(self.pipelines.insert(()))
    }

    fn destroy(&mut self, object: Object) {
        let existed = match object {
            Object::Heap(id) => self.heaps.remove(id).is_some(),
            Object::Resource(ResourceId::Texture(id)) => self.textures.remove(id).is_some(),
            Object::Resource(ResourceId::Buffer(id)) => self.buffers.remove(id).is_some(),
            Object::Pipeline(id) => self.pipelines.remove(id).is_some(),
        };
        assert!(existed, "{object:?} is destroyed twice");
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
        self.frame.0 += 1;
        Ok(())
    }

    fn abandon_frame(&mut self) {}

    fn barriers(&mut self, memory: Option<MemoryBarrier>, barriers: &[Barrier]) {
        self.commands.push(Command::Barriers(memory, barriers.to_vec()));
    }

    fn begin_rendering(&mut self, rendering: &Rendering<'_>) -> Result<()> {
        self.commands.push(Command::Rendering(rendering.colors.to_vec(), rendering.depth));
        Ok(())
    }

    fn end_rendering(&mut self) {}

    fn set_viewport(&mut self, _: Rect, _: Rect) {}

    fn bind_pipeline(&mut self, _: PipelineId) {}

    fn bind_resources(&mut self, _: &[Bound], uniforms: &[u8]) -> Result<()> {
        self.commands.push(Command::Uniforms(uniforms.to_vec()));
        Ok(())
    }

    fn bind_geometry(&mut self, _: &[Slice], _: Option<(Slice, IndexFormat)>) {}

    fn launch(&mut self, launch: &Launch) {
        self.commands.push(Command::Launch(launch.clone()));
    }

    fn transfer(&mut self, transfer: &Transfer<'_>) -> Result<()> {
        self.commands.push(if matches!(transfer, Transfer::Blit { flip: true, .. }) {
            Command::Flip
        } else {
            Command::Transfer
        });
        Ok(())
    }

    fn begin_label(&mut self, name: &str) {
        self.commands.push(Command::Label(name.to_owned()));
    }

    fn signal(&mut self) -> Result<()> {
        self.commands.push(Command::Signal);
        Ok(())
    }

    fn await_signal(&mut self, _: Signal) -> Result<()> {
        self.commands.push(Command::Await);
        Ok(())
    }

    fn census(&self) -> Census {
        Census::new(
            self.heaps.len() + self.textures.len() + self.buffers.len() + self.pipelines.len(),
            self.heaps.values().sum(),
        )
    }
}

impl Backend for Log {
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

    fn has_compute_queue(&self, (): &()) -> bool {
        true
    }

    fn begin_frame(&mut self, (): (), _: FrameSetup) -> Result<()> {
        self.commands.clear();
        Ok(())
    }

    fn raw_texture(&mut self, view: View) -> Result<View> {
        Ok(view)
    }

    fn raw_buffer(&mut self, buffer: BufferId) -> BufferId {
        buffer
    }

    fn native(&mut self, _: NativeSetup, body: impl FnOnce(&())) {
        body(&());
    }
}
