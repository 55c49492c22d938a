//! Declarative passes: one shader, with its resources and parameters bound by name.

use super::{Graph, Pass, kind};
use crate::backend::Load;
use crate::check::{binding_access, check_buffer_binding, check_groups};
use crate::declared::{Body, Contents, Declared, Kernel, KernelBinding, KernelData, KernelSource, Role, Span};
use crate::pipeline::{Pipeline, UniformValue, Uniforms, set_uniform};
use crate::program::{Binding, BindingKind};
use crate::resource::{Buffer, Handle, Sampler, Texture};
use crate::{Error, ErrorKind, Result};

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
        self.bind(name, texture, sampler, 0, |binding| match binding.kind {
            BindingKind::Sampled { .. } => Ok(()),
            _ => Err(Error::new(ErrorKind::Binding, format!("\"{name}\" is no sampler"))),
        });
        self
    }

    /// Binds a storage image. Its qualifiers say what happens to it: `readonly` reads, `writeonly` replaces every
    /// texel, and neither modifies.
    #[must_use = "later passes need the new handle"]
    pub fn image(&mut self, name: &str, texture: Texture) -> Texture {
        self.bind(name, texture, Sampler::NEAREST, 0, |binding| match binding.kind {
            BindingKind::StorageImage { .. } => Ok(()),
            _ => Err(Error::new(ErrorKind::Binding, format!("\"{name}\" is no storage image"))),
        })
    }

    /// Binds a uniform or storage buffer. Qualifiers count as they do for an [`image`](Self::image).
    #[must_use = "later passes need the new handle"]
    pub fn buffer(&mut self, name: &str, buffer: Buffer) -> Buffer {
        let (slice, facts) = (self.graph.declared.payload.add_slice(buffer), self.graph.facts);
        self.bind(name, buffer, Sampler::NEAREST, slice, |binding| match buffer.whole_bytes {
            0 => Ok(()),
            _ => check_buffer_binding(binding, buffer, facts),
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
    fn bind<R: Handle>(
        &mut self,
        name: &str,
        handle: R,
        sampler: Sampler,
        slice: u32,
        check: impl FnOnce(&Binding) -> Result<()>,
    ) -> R {
        let Declared { structure, payload, .. } = &*self.graph.declared;
        let pipeline = &payload.kernels.last().expect("a declarative pass has a kernel").pipeline;
        let first_slot = structure.bindings.len() - pipeline.program().interface().bindings.len();
        let found = pipeline.binding(name).and_then(|(index, binding)| {
            crate::error::ensure!(
                structure.bindings[first_slot + index].is_none(),
                Binding,
                "\"{name}\" is bound twice"
            );
            check(binding).map(|()| (first_slot + index, binding_access(binding)))
        });
        let Some((slot, access)) = self.graph.require(handle, found).filter(|(_, access)| !access.is_empty()) else {
            return handle;
        };
        let contents = match (access.writes(), (access - crate::Access::WRITES).is_empty()) {
            (false, _) => Contents::Read,
            (true, true) => Contents::Replace,
            (true, false) => Contents::Modify,
        };
        let use_offset = self.graph.open_pass().uses.range().len() as u32;
        self.graph.declared.structure.bindings[slot] = Some(KernelBinding { use_offset, sampler, slice });
        self.graph.add_use(handle, access, contents, Role::Plain)
    }
}

impl Pass<'_, '_, kind::Fullscreen> {
    /// Draws over every texel of `target`. To blend or discard, use [`color`](Self::color) with `Keep` or `Clear`.
    #[must_use = "later passes need the new handle"]
    pub fn draw(&mut self, target: Texture) -> Texture {
        self.color(target, Load::Overwrite)
    }
}
