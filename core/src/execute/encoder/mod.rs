//! The commands of a portable pass.

mod copies;

use std::ops::Range;

use super::Recorder;
use super::site::Site;
use crate::backend::{Abilities, Bound, CountedDraws, Device, Launch, Slice, View};
use crate::check;
use crate::declared::{Contents, PassKind, Role, Use};
use crate::error::ensure;
use crate::pipeline::{IndexFormat, Pipeline, UniformValue, Uniforms, set_uniform};
use crate::program::BindingKind;
use crate::resource::{Access, Buffer, Layout, Rect, Reference, Sampler, Subresources, Texture};
use crate::{Error, ErrorKind, Result};

const MAX_INDIRECT_DRAWS: u64 = 65535;
/// OpenGL takes counts as signed numbers.
const MAX_ELEMENTS: u32 = i32::MAX as u32;

/// Records a portable pass on any back end. It takes only handles that the pass declared.
///
/// The first mistake stops all later commands, and recording the frame returns it.
pub struct Encoder<'e> {
    site: &'e Site<'e>,
    device: &'e mut dyn Device,
    recorder: &'e mut Recorder,
    pipeline: Option<Pipeline>,
    indices: Option<(Slice, IndexFormat)>,
    has_new_resources: bool,
    has_new_geometry: bool,
    next_use: usize,
    status: Result<()>,
}

impl<'e> Encoder<'e> {
    #[inline]
    pub(super) fn run(
        site: &'e Site<'e>,
        device: &'e mut dyn Device,
        recorder: &'e mut Recorder,
        body: impl FnOnce(&mut Self),
    ) -> Result<()> {
        recorder.scratch.vertices.clear();
        let mut encoder = Self {
            site,
            device,
            recorder,
            pipeline: None,
            indices: None,
            has_new_resources: true,
            has_new_geometry: true,
            next_use: 0,
            status: Ok(()),
        };
        body(&mut encoder);
        encoder.status
    }

    /// Fails the frame.
    pub fn fail(&mut self, error: Error) {
        self.attempt(|_| Err(error));
    }

    /// Chooses the pipeline. Its uniforms start at their defaults, and nothing is bound to it.
    pub fn pipeline(&mut self, pipeline: &Pipeline) -> &mut Self {
        self.attempt(|this| {
            let (site, program) = (this.site, pipeline.program());
            let kind = if program.is_compute() { PassKind::Compute } else { PassKind::Raster };
            ensure!(
                kind == site.pass.kind,
                Binding,
                "\"{}\" is the wrong kind of program for a {:?} pass",
                program.name(),
                site.pass.kind
            );
            if site.target.formats.depth().is_some()
                && let Some(depth) = site.uses.iter().find(|usage| matches!(usage.role, Role::Depth { .. }))
            {
                // A pass that only tests may have joined a render pass that writes.
                let layout = if depth.contents == Contents::Read { Layout::ReadOnly } else { depth.access.layout() };
                if layout != Layout::Attachment {
                    check::check_depth_is_kept(pipeline, site.target.formats.depth(), layout)?;
                }
            }
            let id = this.recorder.pipelines.get(pipeline, site.target.formats, site.pass.convention(), this.device)?;
            this.device.bind_pipeline(id);
            let scratch = &mut this.recorder.scratch;
            scratch.uniforms.clone_from(&program.interface().defaults);
            scratch.bound.clear();
            scratch.bound.resize(program.interface().bindings.len(), Bound::Nothing);
            (this.pipeline, this.has_new_resources, this.has_new_geometry) = (Some(pipeline.clone()), true, true);
            Ok(())
        })
    }

    /// Sets a loose uniform for the draws or dispatches that follow.
    pub fn set(&mut self, name: &str, value: impl UniformValue) -> &mut Self {
        self.attempt(|this| {
            this.has_new_resources = true;
            set_uniform(chosen(&this.pipeline)?.program(), &mut this.recorder.scratch.uniforms, name, &value)
        })
    }

    /// Sets all the loose uniforms.
    pub fn uniforms(&mut self, uniforms: &Uniforms) -> &mut Self {
        self.attempt(|this| {
            this.has_new_resources = true;
            this.recorder.scratch.uniforms.copy_from_slice(uniforms.block_for(chosen(&this.pipeline)?.program())?);
            Ok(())
        })
    }

    /// Binds a texture that the pass samples.
    pub fn texture(&mut self, name: &str, texture: Texture, sampler: Sampler) -> &mut Self {
        self.bind_texture(name, texture, Some(sampler))
    }

    /// Binds a texture that the pass samples, and that has no sampler of its own.
    pub fn separate_texture(&mut self, name: &str, texture: Texture) -> &mut Self {
        self.attempt_on(texture.reference, |this| {
            let (slot, binding) = chosen(&this.pipeline)?.binding(name)?;
            ensure!(matches!(binding.kind, BindingKind::Texture { .. }), Binding, "\"{name}\" is no separate texture");
            check::check_texture_binding(
                binding,
                &texture.seen(),
                texture.reference.range,
                &Sampler::NEAREST,
                this.device.facts(),
            )?;
            let access = check::binding_access(binding);
            if !access.is_empty() {
                this.recorder.scratch.bound[slot] = Bound::Sampled(this.view(texture, access)?, Sampler::NEAREST);
                let descs = &mut this.recorder.scratch.separate_descs;
                descs.resize(descs.len().max(slot + 1), None);
                descs[slot] = Some(texture.seen());
                this.has_new_resources = true;
            }
            Ok(())
        })
    }

    /// Binds a sampler that has no texture of its own.
    pub fn sampler(&mut self, name: &str, sampler: Sampler) -> &mut Self {
        self.attempt(|this| {
            let (slot, binding) = chosen(&this.pipeline)?.binding(name)?;
            check::check_sampler_binding(binding, &sampler)?;
            this.recorder.scratch.bound[slot] = Bound::Sampler(sampler);
            this.has_new_resources = true;
            Ok(())
        })
    }

    /// Binds a storage image.
    pub fn image(&mut self, name: &str, texture: Texture) -> &mut Self {
        self.bind_texture(name, texture, None)
    }

    /// Binds a uniform or storage buffer.
    pub fn buffer(&mut self, name: &str, buffer: Buffer) -> &mut Self {
        self.attempt_on(buffer.reference, |this| {
            let (slot, binding) = chosen(&this.pipeline)?.binding(name)?;
            check::check_buffer_binding(binding, buffer, this.device.facts())?;
            let access = check::binding_access(binding);
            if !access.is_empty() {
                this.recorder.scratch.bound[slot] = Bound::Buffer(this.slice(buffer, access)?);
                this.has_new_resources = true;
            }
            Ok(())
        })
    }

    /// Binds one vertex buffer for each of the pipeline's layouts. They stay bound when the pipeline changes.
    pub fn vertices(&mut self, buffers: &[Buffer]) -> &mut Self {
        self.has_new_geometry = true;
        self.recorder.scratch.vertices.clear();
        for &buffer in buffers {
            self.attempt_on(buffer.reference, |this| {
                let slice = this.words(buffer, Access::VERTICES)?;
                this.recorder.scratch.vertices.push(slice);
                Ok(())
            });
        }
        self
    }

    /// Binds the index buffer. It stays bound when the pipeline changes.
    pub fn indices(&mut self, buffer: Buffer, format: IndexFormat) -> &mut Self {
        self.attempt_on(buffer.reference, |this| {
            ensure!(
                buffer.offset.is_multiple_of(format.bytes().into()),
                Invalid,
                "indices must start at a multiple of their size"
            );
            (this.indices, this.has_new_geometry) = (Some((this.slice(buffer, Access::INDICES)?, format)), true);
            Ok(())
        })
    }

    /// Sets the viewport, within the attachments, and the scissor, within the pass's own viewport.
    pub fn viewport(&mut self, viewport: Rect, scissor: Rect) -> &mut Self {
        self.attempt(|this| {
            let (site, [width, height]) = (this.site, this.site.target.size);
            let fits = !viewport.is_empty()
                && Rect::new(0, 0, width, height).contains(viewport)
                && site.area().contains(scissor);
            ensure!(
                fits,
                Invalid,
                "the viewport {viewport:?} or the scissor {scissor:?} does not lie within {:?}",
                site.area()
            );
            this.device.set_viewport(site.stored(viewport), site.stored(scissor));
            Ok(())
        })
    }

    /// Draws `instances` instances of some vertices.
    pub fn draw(&mut self, vertices: Range<u32>, instances: u32) -> &mut Self {
        self.launch(|this| {
            ensure!(vertices.start <= vertices.end, Invalid, "{vertices:?} runs backwards");
            this.check_vertices(vertices.end, instances)?;
            Ok(Launch::Draw { vertices, instances })
        })
    }

    /// Draws `instances` instances of some indices, each with `base_vertex` added.
    pub fn draw_indexed(&mut self, indices: Range<u32>, base_vertex: i32, instances: u32) -> &mut Self {
        self.launch(|this| {
            let count = this.index_count()?;
            ensure!(
                indices.start <= indices.end && u64::from(indices.end) <= count,
                Invalid,
                "there are {count} indices, so {indices:?} cannot be drawn"
            );
            ensure!(indices.end <= MAX_ELEMENTS, Limit, "a draw has at most {MAX_ELEMENTS} indices");
            this.check_vertices(0, instances)?;
            Ok(Launch::DrawIndexed { indices, base_vertex, instances })
        })
    }

    /// Draws once for each four words of `arguments`, if there are any: vertices, instances, first vertex, first
    /// instance. The last is 0 unless the device has [`Abilities::DRAW_PARAMETERS`].
    ///
    /// Only the GPU reads the arguments of indirect commands, so nothing checks them.
    pub fn draw_indirect(&mut self, arguments: Buffer) -> &mut Self {
        self.launch(|this| Ok(Launch::DrawIndirect(this.arguments(arguments, 16, MAX_INDIRECT_DRAWS)?)))
    }

    /// Draws once for each five words of `arguments`: indices, instances, first index, base vertex, first instance.
    /// The index buffer must be bound from its start, and hold all the indices that the arguments name.
    pub fn draw_indexed_indirect(&mut self, arguments: Buffer) -> &mut Self {
        self.launch(|this| {
            this.check_indices_are_whole()?;
            Ok(Launch::DrawIndexedIndirect(this.arguments(arguments, 20, MAX_INDIRECT_DRAWS)?))
        })
    }

    /// Like [`draw_indirect`](Self::draw_indirect), for only as many draws as the first word of `count` says.
    pub fn draw_indirect_count(&mut self, arguments: Buffer, count: Buffer) -> &mut Self {
        self.attempt(|this| this.draw_counted(arguments, count, false))
    }

    /// Like [`draw_indexed_indirect`](Self::draw_indexed_indirect), for only as many draws as `count` says.
    pub fn draw_indexed_indirect_count(&mut self, arguments: Buffer, count: Buffer) -> &mut Self {
        self.attempt(|this| this.check_indices_are_whole().and_then(|()| this.draw_counted(arguments, count, true)))
    }

    /// Runs work groups.
    pub fn dispatch(&mut self, groups: [u32; 3]) -> &mut Self {
        self.launch(|this| check::check_groups(groups, this.device.facts()).map(|()| Launch::Dispatch(groups)))
    }

    /// Runs as many work groups as the three words of `arguments` say, which must be within the device's limit.
    pub fn dispatch_indirect(&mut self, arguments: Buffer) -> &mut Self {
        self.launch(|this| Ok(Launch::DispatchIndirect(this.arguments(arguments, 12, 1)?)))
    }

    #[inline]
    fn attempt(&mut self, command: impl FnOnce(&mut Self) -> Result<()>) -> &mut Self {
        if self.status.is_ok() {
            self.status = command(self);
        }
        self
    }

    #[inline]
    fn attempt_on(&mut self, handle: Reference, command: impl FnOnce(&mut Self) -> Result<()>) -> &mut Self {
        self.attempt(|this| command(this).map_err(|error| this.site.blame(error, handle)))
    }

    #[inline]
    fn find(&mut self, handle: Reference, access: Access) -> Result<&'e Use> {
        let found = self.site.find(handle, access, self.next_use, Subresources::contains);
        let index = found.ok_or_else(|| self.site.undeclared(handle, access))?;
        self.next_use = index + 1;
        Ok(&self.site.uses[index])
    }

    #[inline]
    fn view(&mut self, texture: Texture, access: Access) -> Result<View> {
        Ok(self.site.view(self.find(texture.reference, access)?, texture.reference.range))
    }

    fn slice(&mut self, buffer: Buffer, access: Access) -> Result<Slice> {
        buffer.check_bounds()?;
        Ok(self.site.slice(self.find(buffer.reference, access)?, &(buffer.offset..buffer.offset + buffer.bytes)))
    }

    fn words(&mut self, buffer: Buffer, access: Access) -> Result<Slice> {
        ensure!(
            buffer.offset.is_multiple_of(4),
            Invalid,
            "it must start at a multiple of 4 bytes, not at {}",
            buffer.offset
        );
        self.slice(buffer, access)
    }

    fn arguments(&mut self, buffer: Buffer, stride: u64, most: u64) -> Result<Slice> {
        let check = || {
            ensure!(
                buffer.bytes.is_multiple_of(stride) && buffer.bytes / stride <= most,
                Invalid,
                "{} bytes are not up to {most} sets of arguments of {stride} bytes",
                buffer.bytes
            );
            Ok(())
        };
        check()
            .and_then(|()| self.words(buffer, Access::INDIRECT))
            .map_err(|error| self.site.blame(error, buffer.reference))
    }

    fn bind_texture(&mut self, name: &str, texture: Texture, sampler: Option<Sampler>) -> &mut Self {
        self.attempt_on(texture.reference, |this| {
            let (slot, binding) = chosen(&this.pipeline)?.binding(name)?;
            check::check_texture_binding(
                binding,
                &texture.seen(),
                texture.reference.range,
                &sampler.unwrap_or(Sampler::NEAREST),
                this.device.facts(),
            )?;
            ensure!(
                !matches!(binding.kind, BindingKind::Texture { .. }),
                Binding,
                "\"{name}\" is bound with separate_texture()"
            );
            let is_sampler = matches!(binding.kind, BindingKind::Sampled { .. });
            ensure!(
                is_sampler == sampler.is_some(),
                Binding,
                "\"{name}\" is bound with {}",
                if is_sampler { "texture()" } else { "image()" }
            );
            let access = check::binding_access(binding);
            if !access.is_empty() {
                let view = this.view(texture, access)?;
                this.recorder.scratch.bound[slot] =
                    sampler.map_or(Bound::Image(view), |sampler| Bound::Sampled(view, sampler));
                this.has_new_resources = true;
            }
            Ok(())
        })
    }

    fn index_count(&self) -> Result<u64> {
        let (indices, format) =
            self.indices.ok_or_else(|| Error::new(ErrorKind::Binding, "no index buffer is bound"))?;
        Ok(indices.bytes / u64::from(format.bytes()))
    }

    fn check_vertices(&self, vertices: u32, instances: u32) -> Result<()> {
        ensure!(
            vertices.max(instances) <= MAX_ELEMENTS,
            Limit,
            "a draw has at most {MAX_ELEMENTS} vertices and as many instances"
        );
        for (slot, (layout, buffer)) in
            chosen(&self.pipeline)?.vertices().iter().zip(&self.recorder.scratch.vertices).enumerate()
        {
            let (wanted, held) =
                (if layout.per_instance { instances } else { vertices }, buffer.bytes / u64::from(layout.stride));
            ensure!(
                u64::from(wanted) <= held,
                Invalid,
                "the draw reads {wanted} elements of vertex buffer {slot}, which holds {held}"
            );
        }
        Ok(())
    }

    fn check_indices_are_whole(&self) -> Result<()> {
        let is_whole = self.indices.is_some_and(|(indices, _)| indices.offset == 0);
        ensure!(is_whole, Binding, "an indirect draw needs an index buffer bound from its start");
        Ok(())
    }

    fn draw_counted(&mut self, arguments: Buffer, count: Buffer, is_indexed: bool) -> Result<()> {
        self.device
            .facts()
            .require(Abilities::INDIRECT_COUNT)
            .map_err(|error| self.site.blame(error, count.reference))?;
        let arguments = self.arguments(arguments, if is_indexed { 20 } else { 16 }, MAX_INDIRECT_DRAWS)?;
        let word = count.slice(count.offset..count.offset.saturating_add(count.bytes.clamp(1, 4)));
        let count = self.arguments(word, 4, 1)?;
        self.bind_for_launch(true)?;
        if arguments.bytes > 0 {
            self.device.draw_counted(&CountedDraws { arguments, count, is_indexed });
        }
        Ok(())
    }

    fn launch(&mut self, make: impl FnOnce(&mut Self) -> Result<Launch>) -> &mut Self {
        self.attempt(|this| {
            let launch = make(this)?;
            this.bind_for_launch(!matches!(launch, Launch::Dispatch(_) | Launch::DispatchIndirect(_)))?;
            if !launch.has_no_arguments() {
                this.device.launch(&launch);
            }
            Ok(())
        })
    }

    /// Hands the back end whatever has changed since the last launch.
    #[inline(always)]
    fn bind_for_launch(&mut self, draws: bool) -> Result<()> {
        let (pipeline, scratch) = (chosen(&self.pipeline)?, &self.recorder.scratch);
        ensure!(
            draws == (self.site.pass.kind == PassKind::Raster),
            Invalid,
            "a raster pass draws, and a compute pass dispatches"
        );
        if std::mem::take(&mut self.has_new_resources) {
            for (binding, bound) in pipeline.program().interface().bindings.iter().zip(&scratch.bound) {
                ensure!(
                    binding.stages.is_empty() || !matches!(bound, Bound::Nothing),
                    Binding,
                    "nothing is bound to \"{}\"",
                    binding.name
                );
            }
            if pipeline.has_separate_samplers() {
                let texture_at = |index: usize| *scratch.separate_descs.get(index)?;
                let sampler_at = |index: usize| {
                    if let Bound::Sampler(sampler) = scratch.bound[index] { Some(sampler) } else { None }
                };
                check::check_samplings(pipeline.program(), texture_at, sampler_at, self.device.facts())?;
            }
            self.device.bind_resources(&scratch.bound, &scratch.uniforms)?;
        }
        if draws && std::mem::take(&mut self.has_new_geometry) {
            let (wanted, bound) = (pipeline.vertices().len(), scratch.vertices.len());
            ensure!(
                wanted <= bound,
                Binding,
                "\"{}\" takes {wanted} vertex buffer(s), and {bound} are bound",
                pipeline.program().name()
            );
            self.device.bind_geometry(&scratch.vertices[..wanted], self.indices);
        }
        Ok(())
    }
}

fn chosen(pipeline: &Option<Pipeline>) -> Result<&Pipeline> {
    pipeline.as_ref().ok_or_else(|| Error::new(ErrorKind::Binding, "no pipeline is chosen yet"))
}
