//! What a native closure is given.

use std::cell::Cell;
use std::ops::Deref;

use super::site::Site;
use crate::Result;
use crate::backend::{Abilities, Backend, ResourceId};
use crate::error::ensure;
use crate::pipeline::TargetFormats;
use crate::resource::{Access, Buffer, Rect, Reference, Texture, Usage};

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

    /// The device address of the first byte that a declared handle names. It holds for this frame's commands, and a
    /// persistent buffer's for as long as the buffer. Declare a buffer in each pass that reaches it by its address.
    pub fn address(&self, buffer: Buffer) -> Result<u64> {
        let raw = self.buffer(buffer)?;
        let frame = self.site.frame;
        let check = || {
            frame.facts.require(Abilities::ADDRESSES)?;
            let import = frame.graph[buffer.reference.resource].external.filter(|external| external.exit.is_some());
            let has_address = import.is_none_or(|import| import.usage.contains(Usage::ADDRESS));
            ensure!(has_address, MissingUsage, "it was made without {:?}", Usage::ADDRESS);
            buffer.check_bounds()
        };
        check().map_err(|error| self.keep(self.site.blame(error, buffer.reference)))?;
        Ok(B::address(self.context, raw) + buffer.offset)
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
        self.keep(self.site.undeclared(handle, Access::empty()))
    }

    #[cold]
    fn keep(&self, error: crate::Error) -> crate::Error {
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
