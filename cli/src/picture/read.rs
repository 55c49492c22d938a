//! Reads pictures in two steps, so that one which is too large is never decoded.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use framewright::TextureDesc;
use framewright::backend::DeviceFacts;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::{Depth, Picture};
use crate::gpu;

/// What a picture file says about itself.
pub struct Header {
    path: PathBuf,
    desc: TextureDesc,
}

impl Header {
    pub fn read(path: &Path) -> Result<Self> {
        let (decoder, _) = open(path).with_context(|| cannot_read(path))?;
        let desc = describe(&decoder);
        ensure!(!desc.is_empty(), "{}: it has no pixels", cannot_read(path));
        Ok(Self { path: path.to_owned(), desc })
    }

    /// Its size as stored, before any turn.
    pub fn desc(&self) -> TextureDesc {
        self.desc
    }

    pub fn check_fits(&self, facts: &DeviceFacts) -> Result<()> {
        gpu::check_fits(&format!("picture \"{}\"", self.path.display()), self.desc, facts)
    }

    pub fn decode(&self) -> Result<Picture> {
        self.decode_upright().with_context(|| cannot_read(&self.path))
    }

    fn decode_upright(&self) -> Result<Picture> {
        let (mut decoder, format) = open(&self.path)?;
        ensure!(describe(&decoder) == self.desc, "it changed during the run");
        if format == ImageFormat::Jpeg {
            ensure!(jpeg_has_end(&fs::read(&self.path)?), "the JPEG data is cut short");
        }
        let orientation = decoder.orientation().map_err(plain)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(plain)?;
        image.apply_orientation(orientation);
        Ok(Picture(match Depth::of(image.color()) {
            Depth::Eight => image.into_rgba8().into(),
            Depth::Sixteen => image.into_rgba16().into(),
            Depth::Float => image.into_rgba32f().into(),
        }))
    }
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read picture \"{}\"", path.display())
}

/// The format comes from the content, or else from the name: TGA has no signature.
fn open(path: &Path) -> Result<(impl ImageDecoder, ImageFormat)> {
    // Opening a pipe could wait for ever.
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(metadata.len() > 0, "the file is empty");
    let reader = ImageReader::open(path)?.with_guessed_format()?;
    let Some(format) = reader.format().filter(|format| format.reading_enabled()) else {
        bail!("it is not a PNG, JPEG, TGA or EXR file");
    };
    Ok((reader.into_decoder().map_err(plain)?, format))
}

fn describe(decoder: &impl ImageDecoder) -> TextureDesc {
    let (width, height) = decoder.dimensions();
    TextureDesc::new(width, height, Depth::of(decoder.color_type()).format())
}

/// An `ImageError`'s text already holds its cause, which a chain of causes would repeat.
fn plain(error: ImageError) -> anyhow::Error {
    match error {
        ImageError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => anyhow!("it is cut short"),
        error => anyhow!("{}", error.to_string().trim_end()),
    }
}

/// Whether an end marker follows the first scan. The decoder silently fills a cut-off picture with grey.
fn jpeg_has_end(mut bytes: &[u8]) -> bool {
    const START_OF_IMAGE: u8 = 0xd8;
    const END_OF_IMAGE: u8 = 0xd9;
    const START_OF_SCAN: u8 = 0xda;
    loop {
        bytes = match bytes {
            [0xff, START_OF_SCAN, scan @ ..] => return scan.windows(2).any(|pair| pair == [0xff, END_OF_IMAGE]),
            // Segments are skipped whole, since one may hold a thumbnail with markers of its own.
            [0xff, marker @ 0xc0..=0xfe, high, low, ..] if *marker != START_OF_IMAGE => {
                bytes.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, rest @ ..] => rest,
            [] => return false,
        };
    }
}
