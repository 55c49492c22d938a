//! Declares an outline's resources and passes.

use std::sync::Arc;

use framewright::{
    Backend, Blend, Compare, Encoder, Frame, History, IndexFormat, Load, Native, Pass, PersistentBuffer,
    PersistentTexture, Pipeline, Program, RasterState, Readback, Sampler, Texture, VertexFormat, VertexLayout, kind,
};

use super::code::DrawCode;
use super::handles::Handles;
use crate::cpu::workload::{Access, BufferId, ImageId, Job, Launch, Life, Meshes, Run, Turn, Use, Workload};

/// The kind of pass that a frame is made of. Uploads are the graph's own in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Closures that call the GPU API.
    Native,
    /// Closures that call the encoder.
    Portable,
    /// No closures, but for the passes that draw meshes.
    Declarative,
}

impl Form {
    /// Every form.
    pub const ALL: [Self; 3] = [Self::Native, Self::Portable, Self::Declarative];
}

/// Where an image's handle comes from.
enum Origin {
    Transient,
    Persistent(PersistentTexture),
    History(History),
    /// From the history before it.
    Next,
}

pub struct Scene<D> {
    workload: Arc<Workload>,
    form: Form,
    code: D,
    pipelines: Vec<Pipeline>,
    images: Vec<Origin>,
    buffers: Vec<Option<PersistentBuffer>>,
    handles: Handles,
}

impl<D> Scene<D> {
    pub fn new(workload: &Arc<Workload>, form: Form, code: D) -> Self {
        let outline = &workload.outline;
        let images = outline.images.iter().map(|image| match image.life {
            Life::Transient => Origin::Transient,
            Life::Lasting => Origin::Persistent(PersistentTexture::new(image.desc)),
            Life::Previous => Origin::History(History::new()),
            Life::Next => Origin::Next,
        });
        let buffers =
            outline.buffers.iter().map(|it| it.is_lasting.then(|| PersistentBuffer::new(it.bytes().len() as u64)));
        Self {
            workload: workload.clone(),
            form,
            code,
            pipelines: outline.shaders.iter().zip(&workload.programs).map(pipeline).collect(),
            images: images.collect(),
            buffers: buffers.collect(),
            handles: Handles::new(outline),
        }
    }

    pub fn declare<'f, B: Backend>(&'f self, frame: &mut Frame<'f, B>, turn: Turn) -> Option<Readback>
    where
        D: DrawCode<B>,
    {
        let (outline, handles) = (&self.workload.outline, &self.handles);
        self.declare_resources(frame);
        for pass in turn.passes(outline) {
            match &pass.job {
                Job::Run(run) => self.declare_run(frame, pass.name, run),
                Job::Upload(id) => {
                    let words = &outline.buffers[id.0].words;
                    handles.set_buffer(*id, frame.upload_buffer(pass.name, handles.buffer(*id), words));
                }
                Job::Copy(ends) => handles.set_image(ends[1].part.image, self.declare_copy(frame, pass.name, ends)),
                Job::ReadBack(source) => return Some(frame.read_back(pass.name, handles.image(&source.part))),
            }
        }
        None
    }

    fn declare_resources<B: Backend>(&self, frame: &mut Frame<'_, B>) {
        let (outline, handles) = (&self.workload.outline, &self.handles);
        for (index, (image, origin)) in outline.images.iter().zip(&self.images).enumerate() {
            let handle = match origin {
                Origin::Transient => frame.texture(image.name, image.desc),
                Origin::Persistent(texture) => frame.persistent(image.name, texture),
                Origin::History(history) => {
                    let sides = frame.history(image.name, history, image.desc);
                    handles.set_image(ImageId(index + 1), sides.next);
                    // Only the set-up has no past, and it reads none.
                    sides.previous.unwrap_or(sides.next)
                }
                Origin::Next => continue,
            };
            handles.set_image(ImageId(index), handle);
        }
        for (index, (buffer, persistent)) in outline.buffers.iter().zip(&self.buffers).enumerate() {
            let handle = match persistent {
                Some(persistent) => frame.persistent_buffer(buffer.name, persistent),
                None => frame.buffer(buffer.name, buffer.bytes().len() as u64),
            };
            handles.set_buffer(BufferId(index), handle);
        }
    }

    #[inline]
    fn declare_copy<'f, B: Backend>(&'f self, frame: &mut Frame<'f, B>, name: &str, ends: &'f [Use; 2]) -> Texture
    where
        D: DrawCode<B>,
    {
        let (from, to) = (self.handles.image(&ends[0].part), self.handles.image(&ends[1].part));
        if self.form == Form::Declarative {
            return frame.copy(name, from, to);
        }
        let mut pass = frame.transfer(name);
        let written = pass.source(from).destination(to);
        match self.form {
            Form::Native => pass.native(move |gpu: &Native<'_, B>, _: &mut ()| -> framewright::Result<()> {
                self.code.copy(gpu, [gpu.texture(from)?, gpu.texture(to)?], ends[0].part.size());
                Ok(())
            }),
            _ => pass.encode(move |encoder| _ = encoder.copy(from, to)),
        }
        written
    }

    #[inline]
    fn declare_run<'f, B: Backend>(&'f self, frame: &mut Frame<'f, B>, name: &str, run: &'f Run)
    where
        D: DrawCode<B>,
    {
        let native = move |gpu: &Native<'_, B>, _: &mut ()| self.code.run(gpu, run, &self.handles);
        let portable = move |encoder: &mut Encoder<'_>| self.encode(encoder, run);
        match (self.form, run.launch) {
            (Form::Declarative, Launch::Dispatch(groups)) => {
                self.bind(&mut frame.kernel(name, &self.pipelines[run.shader.0], groups), run);
            }
            (Form::Declarative, Launch::Screen) => {
                let mut pass = frame.fullscreen(name, &self.pipelines[run.shader.0]);
                self.bind(&mut pass, run);
                self.attach(&mut pass, run);
            }
            (form, Launch::Dispatch(_)) => {
                let mut pass = frame.compute(name);
                self.announce(&mut pass, run);
                if form == Form::Native { pass.native(native) } else { pass.encode(portable) }
            }
            (form, launch) => {
                let mut pass = frame.raster(name);
                self.announce(&mut pass, run);
                self.attach(&mut pass, run);
                if let Launch::Meshes(meshes) = launch {
                    let [vertices, instances, indices] = meshes.buffers.map(|id| self.handles.buffer(id));
                    pass.vertices(vertices).vertices(instances).indices(indices);
                }
                if form == Form::Native { pass.native(native) } else { pass.encode(portable) }
            }
        }
    }

    #[inline]
    fn attach<K: kind::Draws, X>(&self, pass: &mut Pass<'_, '_, K, X>, run: &Run) {
        for Use { part, access } in &run.attachments {
            let handle = self.handles.image(part);
            let written = match access {
                Access::Color(Load::Overwrite) => pass.color(handle, Load::Overwrite),
                Access::Color(Load::Keep) => pass.color(handle, Load::Keep),
                Access::Color(_) => pass.color(handle, Load::Clear([0.0; 4])),
                Access::Depth => pass.depth(handle, Load::Clear(0.0)),
                _ => {
                    pass.depth_test(handle);
                    continue;
                }
            };
            self.handles.set_image(part.image, written);
        }
    }

    /// Says what a closure's shader uses.
    #[inline]
    fn announce<K: kind::RunsShaders, X>(&self, pass: &mut Pass<'_, '_, K, X>, run: &Run) {
        for Use { part, access } in &run.images {
            let handle = self.handles.image(part);
            match access {
                Access::StorageWrite => self.handles.set_image(part.image, pass.write_storage(handle)),
                Access::StorageRead => _ = pass.read_storage(handle),
                _ => _ = pass.sample(handle),
            }
        }
        if let Some(id) = run.constants {
            pass.uniform(self.handles.buffer(id));
        }
    }

    #[inline]
    fn bind<K: kind::Declarative>(&self, pass: &mut Pass<'_, '_, K>, run: &Run) {
        for (Use { part, access }, name) in run.images.iter().zip(&Run::IMAGE_NAMES) {
            let handle = self.handles.image(part);
            match access {
                Access::StorageWrite => self.handles.set_image(part.image, pass.image(name, handle)),
                Access::StorageRead => _ = pass.image(name, handle),
                _ => _ = pass.texture(name, handle, Sampler::NEAREST),
            }
        }
        if let Some(id) = run.constants {
            let _unchanged = pass.buffer("Constants", self.handles.buffer(id));
        }
        if let Some(amount) = run.amount {
            pass.set("amount", amount.0);
        }
    }

    #[inline]
    fn encode(&self, encoder: &mut Encoder<'_>, run: &Run) {
        encoder.pipeline(&self.pipelines[run.shader.0]);
        for (Use { part, access }, name) in run.images.iter().zip(&Run::IMAGE_NAMES) {
            match access {
                Access::Sample => encoder.texture(name, self.handles.image(part), Sampler::NEAREST),
                _ => encoder.image(name, self.handles.image(part)),
            };
        }
        if let Some(id) = run.constants {
            encoder.buffer("Constants", self.handles.buffer(id));
        }
        if let Some(amount) = run.amount {
            encoder.set("amount", amount.0);
        }
        match run.launch {
            Launch::Dispatch(groups) => _ = encoder.dispatch(groups),
            Launch::Screen => _ = encoder.draw(0..3, 1),
            Launch::Meshes(Meshes { buffers, draws }) => {
                let [vertices, instances, indices] = buffers.map(|id| self.handles.buffer(id));
                let start = |instance: u32| u64::from(instance * Meshes::INSTANCE_STRIDE);
                encoder.indices(indices, IndexFormat::U32);
                for draw in 0..draws {
                    encoder.vertices(&[vertices, instances.slice(start(draw)..start(draw + 1))]).draw_indexed(
                        0..3,
                        0,
                        1,
                    );
                }
            }
        }
    }
}

fn pipeline((run, program): (&Run, &Program)) -> Pipeline {
    let mut state = match run.depth().map(|depth| depth.access) {
        Some(Access::Depth) => RasterState::default().depth(Compare::Always),
        Some(_) => RasterState::default().depth_test(Compare::GreaterOrEqual),
        None => RasterState::default(),
    };
    state.blend = run.blends().then_some(Blend::ADD);
    let layouts = [
        (VertexLayout::per_vertex(), "position", VertexFormat::Float2, Meshes::VERTEX_STRIDE),
        (VertexLayout::per_instance(), "number", VertexFormat::Uint, Meshes::INSTANCE_STRIDE),
    ]
    .map(|(layout, name, format, stride)| layout.attribute(name, format).padding(stride - format.bytes()));
    Pipeline::raster(program, state, if run.meshes().is_some() { &layouts } else { &[] })
}
