//! Declarative passes: one shader, with its resources and parameters bound by name.

use super::{Graph, Pass, kind};
use crate::backend::Load;
use crate::check::{binding_access, check_buffer_binding, check_groups, check_sampler_binding};
use crate::declared::{Body, Contents, Declared, Kernel, KernelBinding, KernelData, KernelSource, Role, Span};
use crate::error::ensure;
use crate::pipeline::{Pipeline, UniformValue, Uniforms, set_uniform};
use crate::program::{Binding, BindingKind};
use crate::resource::{Access, Buffer, ClearColor, Handle, Sampler, Texture};
use crate::{Error, ErrorKind, Result};

/// How much of a resource the user says that a shader writes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Coverage {
    /// Any part of it, or none.
    Part,
    All,
}

impl Coverage {
    #[inline]
    fn check(self, binding: &Binding) -> Result<()> {
        let is_possible = self == Self::Part || binding.stages.is_empty() || binding_access(binding).writes();
        ensure!(is_possible, Binding, "the shader only reads \"{}\", so it cannot overwrite it", binding.name);
        Ok(())
    }
}

/// What a resource is to be bound as.
#[derive(Clone, Copy)]
struct Request<'a> {
    name: &'a str,
    sampler: Sampler,
    /// For a buffer, an index into `Payload::slices`.
    slice: u32,
    coverage: Coverage,
}

impl<'f> Graph<'f> {
    /// Starts a pass that draws `pipeline` with no vertex buffer: three vertices, or four for a triangle strip.
    #[track_caller]
    pub fn fullscreen(&mut self, name: &str, pipeline: &Pipeline) -> Pass<'_, 'f, kind::Fullscreen> {
        let pass = Pass::begin(self, name, ());
        pass.graph.attach_kernel(pipeline, [1; 3]);
        pass
    }

    /// Starts a pass that dispatches `groups` work groups of `pipeline`.
    #[track_caller]
    pub fn kernel(&mut self, name: &str, pipeline: &Pipeline, groups: [u32; 3]) -> Pass<'_, 'f, kind::Kernel> {
        let pass = Pass::begin(self, name, ());
        pass.graph.attach_kernel(pipeline, groups);
        if let Err(error) = check_groups(groups, pass.graph.facts) {
            pass.graph.fail_pass(error);
        }
        pass
    }

    fn attach_kernel(&mut self, pipeline: &Pipeline, groups: [u32; 3]) {
        let Declared { structure, payload, .. } = &mut *self.declared;
        let interface = pipeline.program().interface();
        let (index, first_binding, first_byte) =
            (payload.kernels.len() as u32, structure.bindings.len(), payload.uniforms.len());
        structure.bindings.resize(first_binding + interface.bindings.len(), None);
        payload.uniforms.extend_from_slice(&interface.defaults);
        let (bindings, uniforms) =
            (Span::new(first_binding..structure.bindings.len()), Span::new(first_byte..payload.uniforms.len()));
        structure.kernels.push(Kernel { pipeline: pipeline.key(), source: KernelSource::Declared(index), bindings });
        payload.kernels.push(KernelData { pipeline: pipeline.clone(), uniforms, groups });
        self.open_pass().body = Body::Kernel(index);
    }
}

impl<K: kind::Declarative> Pass<'_, '_, K> {
    /// Sets a loose uniform. Those not set have their initialisers' values.
    pub fn set(&mut self, name: &str, value: impl UniformValue) -> &mut Self {
        self.edit_uniforms(|pipeline, block| set_uniform(pipeline.program(), block, name, &value))
    }

    /// Sets all the loose uniforms.
    pub fn uniforms(&mut self, uniforms: &Uniforms) -> &mut Self {
        self.edit_uniforms(|pipeline, block| {
            uniforms.block_for(pipeline.program()).map(|given| block.copy_from_slice(given))
        })
    }

    /// Samples a texture.
    pub fn texture(&mut self, name: &str, texture: Texture, sampler: Sampler) -> &mut Self {
        let request = Request { name, sampler, slice: 0, coverage: Coverage::Part };
        self.bind(request, texture, |binding| match binding.kind {
            BindingKind::Sampled { .. } => Ok(()),
            BindingKind::Texture { .. } => {
                Err(Error::new(ErrorKind::Binding, format!("\"{name}\" is bound with separate_texture()")))
            }
            _ => Err(Error::new(ErrorKind::Binding, format!("\"{name}\" is no sampler"))),
        });
        self
    }

    /// Samples a texture that has no sampler of its own.
    pub fn separate_texture(&mut self, name: &str, texture: Texture) -> &mut Self {
        let request = Request { name, sampler: Sampler::NEAREST, slice: 0, coverage: Coverage::Part };
        self.bind(request, texture, |binding| match binding.kind {
            BindingKind::Texture { .. } => Ok(()),
            _ => Err(Error::new(ErrorKind::Binding, format!("\"{name}\" is no separate texture"))),
        });
        self
    }

    /// Binds a sampler that has no texture of its own.
    pub fn sampler(&mut self, name: &str, sampler: Sampler) -> &mut Self {
        let Declared { structure, payload, .. } = &mut *self.graph.declared;
        let pipeline = &payload.kernels.last().expect("a declarative pass has a kernel").pipeline;
        let first_slot = structure.bindings.len() - pipeline.program().interface().bindings.len();
        match pipeline
            .binding(name)
            .and_then(|(index, binding)| check_sampler_binding(binding, &sampler).map(|()| index))
        {
            Ok(index) => {
                structure.bindings[first_slot + index] = Some(KernelBinding { use_offset: 0, sampler, slice: 0 })
            }
            Err(error) => self.graph.fail_pass(error),
        }
        self
    }

    /// Binds a storage image. Texels that the shader does not write stay as they were.
    ///
    /// Unless the image is `writeonly`, the pass reads it, so an earlier one must have written it.
    #[must_use = "later passes need the new handle"]
    pub fn image(&mut self, name: &str, texture: Texture) -> Texture {
        self.bind_image(name, texture, Coverage::Part)
    }

    /// Binds a storage image of which the shader writes every texel. What it held is lost, so a pass that wrote it
    /// only for this one is culled.
    #[must_use = "later passes need the new handle"]
    pub fn overwrite_image(&mut self, name: &str, texture: Texture) -> Texture {
        self.bind_image(name, texture, Coverage::All)
    }

    /// Binds a uniform or storage buffer. It is read, written and kept as an [`image`](Self::image) is.
    #[must_use = "later passes need the new handle"]
    pub fn buffer(&mut self, name: &str, buffer: Buffer) -> Buffer {
        self.bind_buffer(name, buffer, Coverage::Part)
    }

    /// Binds a storage buffer of which the shader writes every byte. What it held is lost.
    #[must_use = "later passes need the new handle"]
    pub fn overwrite_buffer(&mut self, name: &str, buffer: Buffer) -> Buffer {
        self.bind_buffer(name, buffer, Coverage::All)
    }

    #[inline]
    fn bind_image(&mut self, name: &str, texture: Texture, coverage: Coverage) -> Texture {
        let request = Request { name, sampler: Sampler::NEAREST, slice: 0, coverage };
        self.bind(request, texture, |binding| match binding.kind {
            BindingKind::StorageImage { .. } => coverage.check(binding),
            _ => Err(Error::new(ErrorKind::Binding, format!("\"{name}\" is no storage image"))),
        })
    }

    fn bind_buffer(&mut self, name: &str, buffer: Buffer, coverage: Coverage) -> Buffer {
        let facts = self.graph.facts;
        let slice = self.graph.declared.payload.add_slice(buffer);
        let request = Request { name, sampler: Sampler::NEAREST, slice, coverage };
        self.bind(request, buffer, |binding| {
            check_buffer_binding(binding, buffer, facts)?;
            coverage.check(binding)
        })
    }

    fn edit_uniforms(&mut self, edit: impl FnOnce(&Pipeline, &mut [u8]) -> Result<()>) -> &mut Self {
        let payload = &mut self.graph.declared.payload;
        let data = payload.kernels.last().expect("a declarative pass has a kernel");
        if let Err(error) = edit(&data.pipeline, &mut payload.uniforms[data.uniforms.range()]) {
            self.graph.fail_pass(error);
        }
        self
    }

    #[inline]
    fn bind<R: Handle>(&mut self, request: Request<'_>, handle: R, check: impl FnOnce(&Binding) -> Result<()>) -> R {
        let Request { name, sampler, slice, coverage } = request;
        let Declared { structure, payload, .. } = &*self.graph.declared;
        let pipeline = &payload.kernels.last().expect("a declarative pass has a kernel").pipeline;
        let first_slot = structure.bindings.len() - pipeline.program().interface().bindings.len();
        let found = pipeline.binding(name).and_then(|(index, binding)| {
            ensure!(structure.bindings[first_slot + index].is_none(), Binding, "\"{name}\" is bound twice");
            check(binding).map(|()| (first_slot + index, pipeline.access(index)))
        });
        let Some((slot, access)) = self.graph.require(handle, found).filter(|(_, access)| !access.is_empty()) else {
            return handle;
        };
        let only_writes = Access::WRITES.contains(access);
        let contents = match coverage {
            Coverage::All => Contents::Replace,
            // `writeonly` says that the shader reads nothing, not that it writes everything.
            Coverage::Part if only_writes => Contents::Patch,
            Coverage::Part if access.writes() => Contents::Modify,
            Coverage::Part => Contents::Read,
        };
        let use_offset = self.graph.open_pass().uses.range().len() as u32;
        self.graph.declared.structure.bindings[slot] = Some(KernelBinding { use_offset, sampler, slice });
        self.graph.add_use(handle, access, contents, Role::Plain)
    }
}

impl Pass<'_, '_, kind::Fullscreen> {
    /// Draws over all of `target`.
    ///
    /// If the pipeline can blend, discard, mask or fail a test, it draws over what `target` held, or over zeros if
    /// that is nothing. A vertex shader of your own must cover the target; if it may not, use [`color`](Self::color).
    #[must_use = "later passes need the new handle"]
    #[inline]
    pub fn draw(&mut self, target: Texture) -> Texture {
        let payload = &mut self.graph.declared.payload;
        let kernel = payload.kernels.last().expect("a declarative pass has a kernel");
        if kernel.pipeline.replaces_texels() {
            return self.color(target, Load::Overwrite);
        }
        // Validation knows whether there is anything to keep, and makes this a clear if there is not.
        let zeros = payload.add_clear(ClearColor::from_floats(target.format(), [0.0; 4]));
        let role = Role::Color { load: Load::Keep, value: zeros };
        self.graph.add_use(target, Access::COLOR_ATTACHMENT, Contents::Patch, role)
    }
}
