//! What a native closure is given.

use std::cell::Cell;
use std::ops::Deref;

use super::site::Site;
use crate::Result;
use crate::backend::{Backend, ResourceId};
use crate::pipeline::TargetFormats;
use crate::resource::{Access, Buffer, Rect, Reference, Texture};

pub(crate) enum Raw<B: Backend> {
    Texture(B::RawTexture),
    Buffer(B::RawBuffer),
}

impl<B: Backend> Raw<B> {
    /// Appends one for each of the pass's uses.
    #[inline]
    pub(super) fn resolve(site: &Site<'_>, backend: &mut B, raws: &mut Vec<Self>) -> Result<()> {
        for usage in site.uses {
            raws.push(match site.frame.ids[usage.resource.get()] {
                ResourceId::Texture(_) => Self::Texture(backend.raw_texture(site.view(usage, usage.range))?),
                ResourceId::Buffer(id) => Self::Buffer(backend.raw_buffer(id)),
            });
        }
        Ok(())
    }
}

/// A native pass's way to the GPU. It derefs to the back end's context, and resolves the pass's handles.
pub struct Native<'a, B: Backend> {
    context: &'a B::Context,
    site: &'a Site<'a>,
    raws: &'a [Raw<B>],
    next_use: Cell<usize>,
    /// Kept so that the frame fails even if the closure swallows the error.
    mistake: Cell<Option<crate::Error>>,
}

impl<'a, B: Backend> Native<'a, B> {
    #[inline]
    pub(super) fn run(
        context: &'a B::Context,
        site: &'a Site<'a>,
        raws: &'a [Raw<B>],
        body: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        let native = Self { context, site, raws, next_use: Cell::new(0), mistake: Cell::new(None) };
        body(&native)?;
        native.mistake.take().map_or(Ok(()), Err)
    }

    /// A texture that the pass declared, with just these mip levels and layers. Any version of the handle will do.
    #[inline(always)]
    pub fn texture(&self, texture: Texture) -> Result<B::RawTexture> {
        let Raw::Texture(raw) = self.find(texture.reference)? else { unreachable!("a texture handle names a texture") };
        Ok(*raw)
    }

    /// A buffer that the pass declared. It is the whole buffer, whatever slice the handle names.
    #[inline]
    pub fn buffer(&self, buffer: Buffer) -> Result<B::RawBuffer> {
        let Raw::Buffer(raw) = self.find(buffer.reference)? else { unreachable!("a buffer handle names a buffer") };
        Ok(*raw)
    }

    /// The formats of the pass's attachments.
    pub fn formats(&self) -> TargetFormats {
        self.site.target.formats
    }

    /// The pass's viewport, with `y` counted from row 0, as the GPU API wants it.
    pub fn viewport(&self) -> Rect {
        self.site.stored(self.site.area())
    }

    #[inline(always)]
    fn find(&self, handle: Reference) -> Result<&Raw<B>> {
        let found = self.site.find(handle, Access::empty(), self.next_use.get(), |_, _| false);
        let index = found.ok_or_else(|| self.refuse(handle))?;
        self.next_use.set(index + 1);
        Ok(&self.raws[index])
    }

    #[cold]
    fn refuse(&self, handle: Reference) -> crate::Error {
        let error = self.site.undeclared(handle, Access::empty());
        self.mistake.set(Some(error.clone()));
        error
    }
}

impl<B: Backend> Deref for Native<'_, B> {
    type Target = B::Context;

    fn deref(&self) -> &B::Context {
        self.context
    }
}
