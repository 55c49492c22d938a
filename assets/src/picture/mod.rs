//! The one reader of pictures. It reads the header first, so that a picture which is too large is never decoded.

mod dds;
mod error;
mod flat;

use std::path::{Path, PathBuf};

pub use error::PictureError;
use error::Reason;
use framewright::backend::DeviceFacts;
use framewright::{PersistentTexture, TextureDesc, Usage};

use crate::file::{has_extension, open_file};
use crate::limits::MAX_TEXTURE_BYTES;

/// A PNG, JPEG, TGA, EXR or DDS file whose header has been read.
///
/// ```no_run
/// use framewright_assets::PictureFile;
///
/// let file = PictureFile::open("photo.jpg")?.upright();
/// if file.desc().width <= 4096 {
///     let texture = file.decode()?.into_texture(u8::MAX);
/// }
/// # Ok::<(), framewright::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PictureFile {
    path: PathBuf,
    desc: TextureDesc,
    turns_upright: bool,
}

/// A decoded picture, with four channels of 8 bits, 16 bits or 32-bit floats. Values are as the file stores them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// Its size and format. Only a DDS file has mip levels, or a shape that is not flat.
    pub desc: TextureDesc,
    /// Each mip level in turn, and in each its layers, from the top row.
    pub texels: Vec<u8>,
    /// Whether the file has one grey channel and no other.
    pub is_grey: bool,
}

/// A file's decoder, once it has read the header.
enum Decoder {
    Flat(flat::Decoder),
    Dds(dds::Decoder),
}

impl Decoder {
    fn open(path: &Path) -> Result<Self, Reason> {
        let file = open_file(path)?;
        if file.metadata()?.len() == 0 {
            return Err(Reason::Empty);
        }
        if has_extension(path, "dds") {
            dds::Decoder::new(file).map(Self::Dds)
        } else {
            flat::Decoder::new(file, path).map(Self::Flat)
        }
    }

    fn desc(&self) -> TextureDesc {
        match self {
            Self::Flat(decoder) => decoder.desc(),
            Self::Dds(decoder) => decoder.desc(),
        }
    }
}

impl PictureFile {
    /// The extensions of the formats that are read.
    pub const EXTENSIONS: &[&str] = &["dds", "exr", "jpeg", "jpg", "png", "tga"];

    /// Reads a header. The content tells the format, but for TGA and DDS, which go by their extensions.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, PictureError> {
        let path = path.as_ref();
        let desc = Decoder::open(path).map_err(|reason| reason.about(path))?.desc();
        if desc.is_empty() {
            return Err(Reason::NoPixels.about(path));
        }
        Ok(Self { path: path.to_owned(), desc, turns_upright: false })
    }

    /// Has [`decode`](Self::decode) obey the orientation that a camera has recorded.
    #[must_use]
    pub fn upright(self) -> Self {
        Self { turns_upright: true, ..self }
    }

    /// Refuses a file that would make too large a texture, together with others like it: `parts` in all.
    pub fn within_limit(self, parts: u64) -> Result<Self, PictureError> {
        let bytes = self.desc.packed_bytes(self.desc.whole()).saturating_mul(parts);
        if bytes > MAX_TEXTURE_BYTES {
            let TextureDesc { width, height, .. } = self.desc;
            return Err(Reason::TooLarge { width, height }.about(&self.path));
        }
        Ok(self)
    }

    /// Refuses a file that is too large for a device.
    pub fn check_fits(&self, facts: &DeviceFacts) -> framewright::Result<()> {
        facts.check_fits(format_args!("picture \"{}\"", self.path.display()), self.desc)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its size as stored, before any turn, and the format that it is decoded to.
    pub fn desc(&self) -> TextureDesc {
        self.desc
    }

    /// Decodes it, whatever its size. A file that is cut short is refused.
    pub fn decode(&self) -> Result<Picture, PictureError> {
        let decoded = Decoder::open(&self.path).and_then(|decoder| match decoder {
            _ if decoder.desc() != self.desc => Err(Reason::Changed),
            Decoder::Flat(decoder) => decoder.decode(self.turns_upright),
            Decoder::Dds(decoder) => decoder.decode(),
        });
        decoded.map_err(|reason| reason.about(&self.path))
    }
}

impl Picture {
    /// A picture in colour, from its texels.
    pub fn new(desc: TextureDesc, texels: Vec<u8>) -> Self {
        Self { desc, texels, is_grey: false }
    }

    /// The same at another size, with one mip level. `None` unless it is flat, and is as a file gave it.
    pub fn scaled(&self, width: u32, height: u32) -> Option<Self> {
        flat::scaled(self, width, height)
    }

    /// A texture to sample, with at most `extra_mips` levels after the first: those that it has, or else generated ones.
    pub fn into_texture(mut self, extra_mips: u8) -> PersistentTexture {
        let wanted = extra_mips.saturating_add(1);
        let mips = if self.desc.mips > 1 { self.desc.mips.min(wanted) } else { wanted };
        let desc = self.desc.mips(mips);
        self.texels.truncate(desc.packed_bytes(desc.whole()) as usize);
        PersistentTexture::with_texels(desc, self.texels).usage(Usage::SAMPLED)
    }
}

/// Loads a PNG, JPEG, TGA, EXR or DDS file as materials do: with the mip levels that it holds, or else generated
/// ones. A DDS file may hold a volume, a cube or an array.
pub fn load_texture(path: impl AsRef<Path>) -> framewright::Result<PersistentTexture> {
    let file = PictureFile::open(path)?.within_limit(1)?;
    Ok(file.decode()?.into_texture(u8::MAX))
}
