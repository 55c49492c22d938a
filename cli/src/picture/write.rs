//! Encodes pictures.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, bail};
use framewright::{Format, ReadbackData};
use image::codecs::jpeg::JpegEncoder;
use image::{ColorType, DynamicImage, ImageFormat, RgbaImage};

use super::Depth;

const JPEG_QUALITY: u8 = 95;

/// A format that pictures can be written in.
#[derive(Clone, Copy)]
pub struct FileType(ImageFormat);

impl FileType {
    /// By the extension, in any letter case.
    pub fn of(path: &Path) -> Result<Self> {
        match ImageFormat::from_path(path) {
            Ok(format) if format.writing_enabled() => Ok(Self(format)),
            _ => bail!("cannot write \"{}\": the name must end in .png, .jpg, .tga, .exr or .y4m", path.display()),
        }
    }

    /// The nearest depth to the input's that this format stores.
    pub fn depth(self, input: Depth) -> Depth {
        match self.0 {
            ImageFormat::OpenExr => Depth::Float,
            ImageFormat::Png => input.min(Depth::Sixteen),
            _ => Depth::Eight,
        }
    }

    /// The file for a texture of that [depth](Self::depth).
    pub fn encode(self, texture: ReadbackData) -> Result<Vec<u8>> {
        let desc = texture.desc.context("a buffer is no picture")?;
        let mut file = Cursor::new(Vec::new());
        if self.0 == ImageFormat::Jpeg {
            let image = RgbaImage::from_raw(desc.width, desc.height, texture.bytes).context("texels are missing")?;
            let opaque = DynamicImage::from(image).into_rgb8();
            opaque.write_with_encoder(JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY))?;
        } else {
            let color = match desc.format {
                Format::Rgba8Unorm => ColorType::Rgba8,
                Format::Rgba16Unorm => ColorType::Rgba16,
                _ => ColorType::Rgba32F,
            };
            image::write_buffer_with_format(&mut file, &texture.bytes, desc.width, desc.height, color, self.0)?;
        }
        Ok(file.into_inner())
    }
}
