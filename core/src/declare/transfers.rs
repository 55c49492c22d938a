//! Declarative passes that move data: copies, blits, clears, uploads and read-backs.

use std::borrow::Cow;

use super::Graph;
use super::attachments::check_depth_value;
use crate::Result;
use crate::check::{
    check_blit, check_buffer_copy, check_clear, check_flat_blit, check_texels, check_texture_copy, texel_bytes,
};
use crate::declared::{Body, Contents, Download, PassFlags, PassKind, Role};
use crate::error::ensure;
use crate::execute::Bytes;
use crate::readback::{Mailbox, Readback};
use crate::resource::{Access, Buffer, ClearColor, Filter, Handle, Texture};

impl<'f> Graph<'f> {
    /// Copies between textures of one size and format.
    #[track_caller]
    #[must_use = "later passes need the new handle"]
    #[inline]
    pub fn copy(&mut self, name: &str, from: Texture, to: Texture) -> Texture {
        self.begin_pass(name, PassKind::Copy, Body::CopyTexture);
        if !from.whole.is_empty() && !to.whole.is_empty() {
            self.require(to, check_texture_copy(from, to));
        }
        self.read_for_copy(from).write_for_copy(to)
    }

    /// Scales a texture into another, and converts its format through linear colour.
    #[track_caller]
    #[must_use = "later passes need the new handle"]
    pub fn blit(&mut self, name: &str, from: Texture, to: Texture, filter: Filter) -> Texture {
        self.begin_pass(name, PassKind::Copy, Body::Blit { filter, flip: false });
        self.require(to, check_flat_blit(from, to, filter, self.facts));
        self.read_for_copy(from).write_for_copy(to)
    }

    /// Fills each of the handle's mip levels after its first from the one before, in a pass for each.
    #[track_caller]
    #[must_use = "later passes need the new handle"]
    pub fn generate_mips(&mut self, name: &str, texture: Texture) -> Texture {
        let (format, levels) = (texture.whole.format, texture.reference.range.mip_levels());
        let filter =
            if self.facts.format(format).filters && !format.is_depth() { Filter::Linear } else { Filter::Nearest };
        let mut larger = texture.mip(levels.start);
        for level in levels.clone().skip(1) {
            let smaller = texture.mip(level);
            self.begin_pass(name, PassKind::Copy, Body::Blit { filter, flip: false });
            self.require(texture, check_blit(&larger.desc(), &smaller.desc(), filter, self.facts));
            larger = self.read_for_copy(larger).write_for_copy(smaller);
        }
        larger.mips(levels)
    }

    /// Copies between buffers, or slices of them, of one size.
    #[track_caller]
    #[must_use = "later passes need the new handle"]
    pub fn copy_buffer(&mut self, name: &str, from: Buffer, to: Buffer) -> Buffer {
        let slices = self.declared.payload.add_slice(from);
        self.declared.payload.add_slice(to);
        self.begin_pass(name, PassKind::Copy, Body::CopyBuffer(slices));
        self.require(to, check_buffer_copy(from, to));
        self.read_for_copy(from).write_for_copy(to)
    }

    /// Fills a texture with a linear colour. A depth format takes its depth and stencil from the first two numbers.
    /// For an integer format, see [`clear_integer`](Self::clear_integer).
    #[track_caller]
    #[must_use = "later passes need the new handle"]
    pub fn clear(&mut self, name: &str, texture: Texture, value: [f32; 4]) -> Texture {
        let index = self.declared.payload.add_clear(ClearColor::from_floats(texture.whole.format, value));
        self.begin_pass(name, PassKind::Copy, Body::Clear(index));
        self.require(texture, check_clear(texture.whole.format));
        if texture.whole.format.is_depth() {
            self.require(texture, check_depth_value(value[0]));
        }
        self.write_for_copy(texture)
    }

    /// Fills a texture of an integer format with exactly these numbers, such as an object's id. The format must be able
    /// to hold them.
    #[track_caller]
    #[must_use = "later passes need the new handle"]
    pub fn clear_integer(&mut self, name: &str, texture: Texture, value: [impl Into<i64>; 4]) -> Texture {
        self.begin_pass(name, PassKind::Copy, Body::Empty);
        let color = ClearColor::from_integers(texture.whole.format, value.map(Into::into));
        let Some(color) = self.require(texture, color) else { return texture };
        self.open_pass().body = Body::Clear(self.declared.payload.add_clear(color));
        self.write_for_copy(texture)
    }

    /// Fills a buffer with a word. Its offset and size must be multiples of 4.
    #[track_caller]
    #[must_use = "later passes need the new handle"]
    pub fn fill(&mut self, name: &str, buffer: Buffer, word: u32) -> Buffer {
        let slice = self.declared.payload.add_slice(buffer);
        self.begin_pass(name, PassKind::Copy, Body::FillBuffer { slice, word });
        let check = || {
            ensure!((buffer.offset | buffer.bytes).is_multiple_of(4), Invalid, "only whole words can be filled");
            buffer.check_bounds()
        };
        self.require(buffer, check());
        self.write_for_copy(buffer)
    }

    /// Fills a texture from the CPU: tightly packed rows from the top, layer after layer, then mip after mip.
    #[track_caller]
    #[must_use = "later passes need the new handle"]
    pub fn upload(&mut self, name: &str, texture: Texture, texels: impl Into<Cow<'f, [u8]>>) -> Texture {
        self.upload_texels(name, texture, Bytes::Given(texels.into()))
    }

    /// Fills a buffer, or a slice of one, from the CPU. The data is copied at once.
    #[track_caller]
    #[must_use = "later passes need the new handle"]
    pub fn upload_buffer<T: bytemuck::NoUninit>(&mut self, name: &str, buffer: Buffer, data: &[T]) -> Buffer {
        let bytes: &'f [u8] = self.arena.alloc_slice_copy(bytemuck::cast_slice(data));
        self.upload_bytes(name, buffer, Bytes::Given(bytes.into()))
    }

    /// Sends one mip level to the CPU, with no stall.
    #[track_caller]
    pub fn read_back(&mut self, name: &str, texture: Texture) -> Readback {
        let size = texel_bytes(texture).and_then(|bytes| {
            ensure!(texture.reference.range.mips == 1, Invalid, "a read-back takes one mip level; use .mip(n)");
            Ok(0..bytes)
        });
        self.download(name, texture, Some(texture.desc()), size)
    }

    /// Sends a buffer, or a slice of one, to the CPU, with no stall.
    #[track_caller]
    pub fn read_back_buffer(&mut self, name: &str, buffer: Buffer) -> Readback {
        self.download(name, buffer, None, buffer.check_bounds().map(|()| buffer.offset..buffer.offset + buffer.bytes))
    }

    #[track_caller]
    pub(super) fn upload_texels(&mut self, name: &str, texture: Texture, texels: Bytes<'f>) -> Texture {
        let size = check_texels(texture.whole.format, texels.as_slice()).and_then(|()| texel_bytes(texture));
        self.upload_into(name, texture, texels, 0, size)
    }

    #[track_caller]
    pub(super) fn upload_bytes(&mut self, name: &str, buffer: Buffer, bytes: Bytes<'f>) -> Buffer {
        self.upload_into(name, buffer, bytes, buffer.offset, buffer.check_bounds().map(|()| buffer.bytes))
    }

    #[track_caller]
    fn upload_into<R: Handle>(&mut self, name: &str, handle: R, bytes: Bytes<'f>, offset: u64, size: Result<u64>) -> R {
        self.begin_pass(name, PassKind::Copy, Body::Upload(self.uploads.len() as u32));
        let given = bytes.as_slice().len() as u64;
        self.uploads.push((bytes, offset));
        let check = size.and_then(|size| {
            ensure!(given == size, SizeMismatch, "it takes {size} bytes, not {given}");
            Ok(())
        });
        self.require(handle, check);
        self.write_for_copy(handle)
    }

    #[track_caller]
    fn download(
        &mut self,
        name: &str,
        handle: impl Handle,
        texture: Option<crate::TextureDesc>,
        bytes: Result<std::ops::Range<u64>>,
    ) -> Readback {
        self.begin_pass(name, PassKind::Copy, Body::Download(self.declared.payload.downloads.len() as u32));
        self.open_pass().flags |= PassFlags::SIDE_EFFECT;
        let (mailbox, bytes) = (Mailbox::default(), self.require(handle, bytes).unwrap_or_default());
        self.declared.payload.downloads.push(Download { mailbox: mailbox.clone(), texture, bytes });
        self.read_for_copy(handle);
        Readback(mailbox)
    }

    fn read_for_copy(&mut self, handle: impl Handle) -> &mut Self {
        self.add_use(handle, Access::COPY_READ, Contents::Read, Role::Plain);
        self
    }

    fn write_for_copy<R: Handle>(&mut self, handle: R) -> R {
        self.add_use(handle, Access::COPY_WRITE, Contents::Replace, Role::Plain)
    }
}
