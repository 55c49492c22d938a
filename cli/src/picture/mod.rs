//! The pictures that a chain starts from, and those that it ends in.

mod card;
mod write;

use std::path::Path;

use anyhow::{Result, ensure};
pub use card::test_card;
use framewright::{Format, TextureDesc};
use framewright_assets::PictureFile;
pub use write::FileType;

/// How finely a picture's channels are stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Eight,
    Sixteen,
    Float,
}

impl Depth {
    pub fn of(format: Format) -> Self {
        match format.texel_bytes() / format.channels() {
            1 => Self::Eight,
            2 => Self::Sixteen,
            _ => Self::Float,
        }
    }

    pub fn format(self) -> Format {
        match self {
            Self::Eight => Format::Rgba8Unorm,
            Self::Sixteen => Format::Rgba16Unorm,
            Self::Float => Format::Rgba32Float,
        }
    }
}

/// Reads an input's header. It is not decoded until a device has said how large it may be.
pub fn open(path: &Path) -> Result<PictureFile> {
    let file = PictureFile::open(path)?.upright();
    let desc = file.desc();
    let is_one_picture = desc == TextureDesc::new(desc.width, desc.height, desc.format);
    ensure!(is_one_picture, "\"{}\" holds mip levels, layers or a volume, but an input is one picture", path.display());
    Ok(file)
}
