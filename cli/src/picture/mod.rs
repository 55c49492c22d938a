//! Pictures in files and in memory.

mod card;
mod read;
mod write;

use framewright::{Format, TextureDesc};
use image::{ColorType, DynamicImage};
pub use read::Header;
pub use write::FileType;

/// How finely a picture's channels are stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Eight,
    Sixteen,
    Float,
}

impl Depth {
    fn of(color: ColorType) -> Self {
        match color.bytes_per_pixel() / color.channel_count() {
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

/// An upright picture with four channels.
pub struct Picture(DynamicImage);

impl Picture {
    pub fn depth(&self) -> Depth {
        Depth::of(self.0.color())
    }

    pub fn desc(&self) -> TextureDesc {
        TextureDesc::new(self.0.width(), self.0.height(), self.depth().format())
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}
