//! Declaring what a pass uses, and its closure.

use std::marker::PhantomData;

use super::{Graph, kind};
use crate::backend::{Backend, Load};
use crate::declared::{Body, Contents, PassFlags, Role};
use crate::execute::{Encoder, HostBodies, Native, Outcome};
use crate::pipeline::TargetFormats;
use crate::program::Stages;
use crate::resource::{Access, Buffer, ClearColor, Convention, Handle, Rect, Texture};
use crate::{Error, ErrorKind};

impl<'f> Graph<'f> {
    /// Starts a pass that draws.
    #[track_caller]
    pub fn raster(&mut self, name: &str) -> Pass<'_, 'f, kind::Raster> {
        Pass::begin(self, name, ())
    }

    /// Starts a pass that dispatches.
    #[track_caller]
    pub fn compute(&mut self, name: &str) -> Pass<'_, 'f, kind::Compute> {
        Pass::begin(self, name, ())
    }

    /// Starts a pass that copies.
    #[track_caller]
    pub fn transfer(&mut self, name: &str) -> Pass<'_, 'f, kind::Transfer> {
        Pass::begin(self, name, ())
    }
}

/// A pass being declared. It is part of the frame from the start, so a raster pass with no closure just clears.
pub struct Pass<'p, 'f, K, X = ()> {
    pub(super) graph: &'p mut Graph<'f>,
    bodies: X,
    stages: Option<Stages>,
    kind: PhantomData<K>,
}

impl<'p, 'f, K: kind::Kind, X> Pass<'p, 'f, K, X> {
    #[track_caller]
    #[inline]
    pub(crate) fn begin(graph: &'p mut Graph<'f>, name: &str, bodies: X) -> Self {
        graph.begin_pass(name, kind::of::<K>(), Body::Empty);
        Self { graph, bodies, stages: None, kind: PhantomData }
    }

    /// Runs the pass even if nothing reads what it writes. Such passes keep their order.
    pub fn side_effect(&mut self) -> &mut Self {
        self.flag(PassFlags::SIDE_EFFECT, true)
    }

    /// Says which way up the pass's code draws and reads pictures. Where that differs from how a flat texture or
    /// array is stored, the planner adds a flipping blit.
    pub fn convention(&mut self, convention: Convention) -> &mut Self {
        self.flag(PassFlags::BOTTOM_UP, convention == Convention::BottomUp)
    }

    fn flag(&mut self, flag: PassFlags, is_set: bool) -> &mut Self {
        self.graph.open_pass().flags.set(flag, is_set);
        self
    }

    #[inline]
    fn read(&mut self, handle: impl Handle, access: Access) -> &mut Self {
        self.graph.add_use(handle, access, Contents::Read, Role::Plain);
        self
    }
}

impl<K: kind::Dispatches, X> Pass<'_, '_, K, X> {
    /// Runs the pass on the second queue, beside the passes that do not depend on it, if there is such a queue.
    pub fn async_compute(&mut self) -> &mut Self {
        self.flag(PassFlags::ASYNC, true)
    }
}

fn split<T: Default>(load: Load<T>) -> (Load<()>, T) {
    match load {
        Load::Clear(value) => (Load::Clear(()), value),
        Load::Keep => (Load::Keep, T::default()),
        Load::Overwrite => (Load::Overwrite, T::default()),
    }
}

fn contents_after(keeps: bool) -> Contents {
    if keeps { Contents::Modify } else { Contents::Replace }
}

impl<K: kind::Draws, X> Pass<'_, '_, K, X> {
    /// Adds the next colour attachment: one layer of one mip level.
    #[must_use = "later passes need the new handle"]
    #[inline]
    pub fn color(&mut self, texture: Texture, load: Load<[f32; 4]>) -> Texture {
        let (load, color) = split(load);
        let is_cleared = load == Load::Clear(());
        self.add_color(texture, load, is_cleared.then(|| ClearColor::from_floats(texture.whole.format, color)))
    }

    /// Adds the next colour attachment, of an integer format, cleared to exactly these numbers. A `Load::Clear` takes
    /// `f32`s, which have every whole number only up to 2²⁴.
    #[must_use = "later passes need the new handle"]
    pub fn integer_color(&mut self, texture: Texture, clear: [impl Into<i64>; 4]) -> Texture {
        let color = ClearColor::from_integers(texture.whole.format, clear.map(Into::into));
        let Some(color) = self.graph.require(texture, color) else { return texture };
        self.add_color(texture, Load::Clear(()), Some(color))
    }

    #[inline]
    fn add_color(&mut self, texture: Texture, load: Load<()>, clear: Option<ClearColor>) -> Texture {
        let value = clear.map_or(0, |color| self.graph.declared.payload.add_clear(color));
        let role = Role::Color { load, value };
        self.graph.add_use(texture, Access::COLOR_ATTACHMENT, contents_after(load == Load::Keep), role)
    }

    /// Sets the depth attachment. Any stencil is treated alike, and cleared to 0.
    #[must_use = "later passes need the new handle"]
    pub fn depth(&mut self, texture: Texture, load: Load<f32>) -> Texture {
        let stencil = match load {
            Load::Clear(_) => Load::Clear(0),
            Load::Keep => Load::Keep,
            Load::Overwrite => Load::Overwrite,
        };
        self.depth_stencil(texture, load, stencil)
    }

    /// Sets the depth attachment, with a choice of its own for the stencil.
    #[must_use = "later passes need the new handle"]
    pub fn depth_stencil(&mut self, texture: Texture, depth: Load<f32>, stencil: Load<u8>) -> Texture {
        let ((depth, far), (stencil, reference)) = (split(depth), split(stencil));
        self.graph.require(texture, check_depth_value(far));
        let stencil = if texture.whole.format.has_stencil() { stencil } else { depth };
        let value = self.graph.declared.payload.add_clear(ClearColor::Float([far, reference.into(), 0.0, 0.0]));
        let contents = contents_after(depth == Load::Keep || stencil == Load::Keep);
        self.graph.add_use(texture, Access::DEPTH_ATTACHMENT, contents, Role::Depth { depth, stencil, value })
    }

    /// Sets a depth attachment that is tested and never written. The pass may also sample it.
    pub fn depth_test(&mut self, texture: Texture) -> &mut Self {
        let value = self.graph.declared.payload.add_clear(ClearColor::Float([0.0; 4]));
        let role = Role::Depth { depth: Load::Keep, stencil: Load::Keep, value };
        self.graph.add_use(texture, Access::DEPTH_TEST, Contents::Read, role);
        self
    }

    /// Averages the samples of `attachment`, one of this pass's colour attachments, into `target` at the end.
    #[must_use = "later passes need the new handle"]
    pub fn resolve(&mut self, attachment: Texture, target: Texture) -> Texture {
        let pass = *self.graph.open_pass();
        let uses = self.graph.declared.structure.uses_of(&pass);
        let location = (uses.iter().filter(|usage| matches!(usage.role, Role::Color { .. })))
            .position(|usage| {
                usage.resource == attachment.reference.resource && attachment.reference.frame == self.graph.tag
            })
            .ok_or_else(|| Error::new(ErrorKind::Undeclared, "only a colour attachment of the pass can be resolved"));
        let location = self.graph.require(attachment, location).unwrap_or(0) as u8;
        self.graph.add_use(target, Access::COLOR_ATTACHMENT, Contents::Replace, Role::Resolve { location })
    }

    /// Confines the pass, with its clears and resolves, to a viewport within the attachments. The rest is kept.
    pub fn viewport(&mut self, area: Rect) -> &mut Self {
        self.graph.open_pass().area = Some(area);
        self
    }

    /// The formats of the attachments declared so far, for building pipelines before the frame is recorded.
    pub fn formats(&self) -> TargetFormats {
        let structure = &self.graph.declared.structure;
        structure.passes.last().map_or(TargetFormats::NONE, |pass| structure.target_of(pass).formats)
    }
}

pub(super) fn check_depth_value(depth: f32) -> crate::Result<()> {
    crate::error::ensure!(
        (0.0..=1.0).contains(&depth),
        Invalid,
        "depth is cleared to a value from 0 to 1, not {depth}"
    );
    Ok(())
}

impl<X> Pass<'_, '_, kind::Raster, X> {
    /// Says which stages make the shader accesses declared after this. By default the fragment shader uses
    /// textures and writes storage, and both stages read buffers.
    pub fn stages(&mut self, stages: Stages) -> &mut Self {
        self.stages = Some(stages - Stages::COMPUTE).filter(|stages| !stages.is_empty());
        self
    }

    /// Reads vertex attributes.
    pub fn vertices(&mut self, buffer: Buffer) -> &mut Self {
        self.read(buffer, Access::VERTICES)
    }

    /// Reads indices.
    pub fn indices(&mut self, buffer: Buffer) -> &mut Self {
        self.read(buffer, Access::INDICES)
    }

    /// Opens no render pass: the native closure opens its own, and does its own clears and resolves.
    /// The attachments are still put in their layouts.
    pub fn own_rendering(&mut self) -> &mut Self {
        self.flag(PassFlags::OWN_RENDERING, true)
    }
}

impl<K: kind::RunsShaders, X> Pass<'_, '_, K, X> {
    #[inline]
    fn stages_for(&self, reads_buffer: bool) -> Stages {
        match kind::of::<K>() {
            crate::declared::PassKind::Compute => Stages::COMPUTE,
            _ if reads_buffer => self.stages.unwrap_or(Stages::VERTEX | Stages::FRAGMENT),
            _ => self.stages.unwrap_or(Stages::FRAGMENT),
        }
    }

    /// Samples a texture.
    #[inline]
    pub fn sample(&mut self, texture: Texture) -> &mut Self {
        self.read(texture, Access::sample(self.stages_for(false)))
    }

    /// Reads a uniform buffer.
    pub fn uniform(&mut self, buffer: Buffer) -> &mut Self {
        self.read(buffer, Access::uniform(self.stages_for(true)))
    }

    /// Reads the arguments of indirect draws or dispatches.
    pub fn indirect(&mut self, buffer: Buffer) -> &mut Self {
        self.flag(PassFlags::INDIRECT, true).read(buffer, Access::INDIRECT)
    }

    /// Reads a storage image or buffer.
    #[inline]
    pub fn read_storage<R: Handle>(&mut self, handle: R) -> &mut Self {
        self.read(handle, Access::storage_read(self.stages_for(R::IS_BUFFER)))
    }

    /// Writes all of a storage image or buffer. What it held is lost.
    #[must_use = "later passes need the new handle"]
    #[inline]
    pub fn write_storage<R: Handle>(&mut self, handle: R) -> R {
        self.graph.add_use(handle, Access::storage_write(self.stages_for(false)), Contents::Replace, Role::Plain)
    }

    /// Reads and writes a storage image or buffer, or writes only some of it.
    #[must_use = "later passes need the new handle"]
    pub fn modify_storage<R: Handle>(&mut self, handle: R) -> R {
        let stages = self.stages_for(false);
        let access = Access::storage_read(stages) | Access::storage_write(stages);
        self.graph.add_use(handle, access, Contents::Modify, Role::Plain)
    }
}

impl<X> Pass<'_, '_, kind::Transfer, X> {
    /// Copies from a texture or buffer.
    #[inline]
    pub fn source(&mut self, handle: impl Handle) -> &mut Self {
        self.read(handle, Access::COPY_READ)
    }

    /// Copies over all of a texture or buffer. What it held is lost.
    #[must_use = "later passes need the new handle"]
    #[inline]
    pub fn destination<R: Handle>(&mut self, handle: R) -> R {
        self.graph.add_use(handle, Access::COPY_WRITE, Contents::Replace, Role::Plain)
    }

    /// Copies over some of a texture or buffer, and keeps the rest.
    #[must_use = "later passes need the new handle"]
    pub fn patch<R: Handle>(&mut self, handle: R) -> R {
        self.graph.add_use(handle, Access::COPY_WRITE, Contents::Patch, Role::Plain)
    }
}

impl<'f, K: kind::HasClosure, X> Pass<'_, 'f, K, X> {
    /// Ends the pass with a closure that works on any back end, and needs no state of the host's.
    #[inline]
    pub fn encode(self, body: impl FnOnce(&mut Encoder<'_>) + 'f) {
        let index = self.graph.encoders.add(self.graph.arena.alloc(Some(body)));
        self.graph.open_pass().body = Body::Encode(index);
    }
}

impl<'f, K: kind::HasClosure, B: Backend, H> Pass<'_, 'f, K, &mut HostBodies<'f, B, H>> {
    /// Ends the pass with a closure that works on any back end, and gets the host's state.
    #[inline]
    pub fn portable(self, body: impl FnOnce(&mut Encoder<'_>, &mut H) + 'f) {
        self.graph.open_pass().body = Body::Portable(self.bodies.portable.add(self.graph.arena.alloc(Some(body))));
    }

    /// Ends the pass with a closure that calls the GPU API itself.
    #[inline]
    pub fn native<R: Outcome>(self, body: impl FnOnce(&Native<'_, B>, &mut H) -> R + 'f) {
        self.graph.open_pass().body = Body::Native(self.bodies.native.add(self.graph.arena.alloc(Some(body))));
    }

    /// Like [`native`](Self::native), but with [`Options::threads`](crate::Options) above 1 the closure may run on
    /// another thread, and before the closures of earlier passes.
    pub fn parallel<R: Outcome>(self, body: impl FnOnce(&Native<'_, B>, &H) -> R + Send + 'f)
    where
        H: Sync,
    {
        self.graph.open_pass().body = Body::Parallel(self.bodies.parallel.add(self.graph.arena.alloc(Some(body))));
    }
}
