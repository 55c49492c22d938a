//! Versioned handles to one frame's resources.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use super::{Format, Shape, Subresources, TextureDesc};
use crate::{Error, ErrorKind};

/// A resource's place in its frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ResourceIndex(u32);

impl ResourceIndex {
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// How many passes had been declared when a handle was made. The handle sees their writes, and no later ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Version(pub u32);

/// Tells one frame's handles from those of every other frame, of any renderer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameTag(u32);

impl FrameTag {
    pub(crate) fn unique() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[cold]
pub(crate) fn foreign_handle() -> Error {
    Error::new(ErrorKind::ForeignHandle, "a handle belongs to another frame; handles last for one frame only")
}

/// What every handle holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub(crate) frame: FrameTag,
    pub(crate) resource: ResourceIndex,
    pub(crate) version: Version,
    pub(crate) range: Subresources,
    /// The format that a texture is seen in, unless that is its own.
    pub(crate) view: Option<Format>,
}

/// A [`Texture`] or a [`Buffer`].
pub trait Handle: Copy + sealed::Parts {}

pub(crate) mod sealed {
    pub trait Parts {
        const IS_BUFFER: bool;
        fn reference(&self) -> super::Reference;
        fn reference_mut(&mut self) -> &mut super::Reference;
        /// Whether writing all of the handle leaves some of its subresources' contents in place.
        fn is_partial(&self) -> bool;
    }
}

/// Some mip levels and layers of a texture, as they are at one point of a frame.
///
/// A write returns a new handle and makes older handles to the same subresources stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub(crate) reference: Reference,
    pub(crate) whole: TextureDesc,
}

impl Texture {
    /// Describes the part that this handle names.
    #[inline]
    pub fn desc(&self) -> TextureDesc {
        let range = self.reference.range;
        let [width, height, depth] = self.whole.extent(range.mip);
        let shape = match self.whole.shape {
            shape if u32::from(range.layers) == self.whole.layers => shape,
            _ if range.layers == 1 => Shape::Flat,
            _ => Shape::Array,
        };
        let shrink = |side: u16| side.unbounded_shr(range.mip.into()).max(1);
        let most = if self.whole.most == [0; 2] { [0; 2] } else { self.whole.most.map(shrink) };
        TextureDesc { width, height, depth, layers: range.layers.into(), mips: range.mips, shape, most, ..self.seen() }
    }

    /// All of the texture, in the format that this handle sees.
    #[inline]
    pub(crate) fn seen(&self) -> TextureDesc {
        self.whole.format(self.format())
    }

    /// The format that this handle sees.
    #[inline]
    pub fn format(&self) -> Format {
        self.reference.view.unwrap_or(self.whole.format)
    }

    /// The same bits in [another format](Format::can_be_viewed_as), for shaders and attachments. Transfers take only
    /// the texture's own. A persistent or imported colour texture needs [`Usage::VIEWS`](crate::Usage) for it.
    #[must_use]
    pub fn view_as(mut self, format: Format) -> Self {
        self.reference.view = (format != self.whole.format).then_some(format);
        self
    }

    /// The width and height of its first mip level.
    pub fn size(&self) -> [u32; 2] {
        let [width, height, _] = self.whole.extent(self.reference.range.mip);
        [width, height]
    }

    /// One mip level, counted from the texture's largest.
    #[must_use]
    pub fn mip(self, level: u8) -> Self {
        self.mips(level..level.saturating_add(1))
    }

    /// Some mip levels, counted from the texture's largest.
    #[must_use]
    pub fn mips(mut self, levels: Range<u8>) -> Self {
        self.reference.range.mip = levels.start;
        self.reference.range.mips = levels.end.saturating_sub(levels.start);
        self
    }

    /// One layer or cube face, counted from the texture's first.
    #[must_use]
    pub fn layer(self, layer: u16) -> Self {
        self.layers(layer..layer.saturating_add(1))
    }

    /// Some layers, counted from the texture's first.
    #[must_use]
    pub fn layers(mut self, layers: Range<u16>) -> Self {
        self.reference.range.layer = layers.start;
        self.reference.range.layers = layers.end.saturating_sub(layers.start);
        self
    }

    /// The whole texture, with every write up to the one that returned this handle.
    #[must_use]
    pub fn whole(mut self) -> Self {
        self.reference.range = self.whole.whole();
        self
    }

    /// Whether both handles name parts of one texture, in any version.
    pub fn is_same_resource(&self, other: &Self) -> bool {
        (self.reference.frame, self.reference.resource) == (other.reference.frame, other.reference.resource)
    }
}

/// Some bytes of a buffer, as they are at one point of a frame. A buffer is versioned as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Buffer {
    pub(crate) reference: Reference,
    pub(crate) offset: u64,
    pub(crate) bytes: u64,
    pub(crate) whole_bytes: u64,
}

impl Buffer {
    /// How many bytes this handle names.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Where they start in the buffer.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Some bytes, counted from the buffer's start. Bound to a shader, they must start at a multiple of 256.
    /// There may be none: a shader then sees an array of length 0.
    #[must_use]
    pub fn slice(self, bytes: Range<u64>) -> Self {
        Self { offset: bytes.start, bytes: bytes.end.saturating_sub(bytes.start), ..self }
    }

    /// The whole buffer.
    #[must_use]
    pub fn whole(self) -> Self {
        self.slice(0..self.whole_bytes)
    }

    pub(crate) fn check_bounds(&self) -> crate::Result<()> {
        let Self { offset, bytes, whole_bytes, .. } = *self;
        let end = offset.saturating_add(bytes);
        crate::error::ensure!(
            end <= whole_bytes,
            Invalid,
            "it has {whole_bytes} bytes, so {offset}..{end} is no part of it"
        );
        Ok(())
    }
}

impl Handle for Texture {}
impl Handle for Buffer {}

impl sealed::Parts for Texture {
    const IS_BUFFER: bool = false;

    fn reference(&self) -> Reference {
        self.reference
    }

    fn reference_mut(&mut self) -> &mut Reference {
        &mut self.reference
    }

    fn is_partial(&self) -> bool {
        false
    }
}

impl sealed::Parts for Buffer {
    const IS_BUFFER: bool = true;

    fn reference(&self) -> Reference {
        self.reference
    }

    fn reference_mut(&mut self) -> &mut Reference {
        &mut self.reference
    }

    fn is_partial(&self) -> bool {
        self.bytes != self.whole_bytes
    }
}
