//! PNG, JPEG, TGA and EXR files.

use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::path::Path;

use framewright::{Format, Shape, TextureDesc};
use image::imageops::{FilterType, resize};
use image::{
    ColorType, DynamicImage, EncodableLayout, ImageBuffer, ImageDecoder, ImageFormat, ImageReader, Pixel, Rgba,
};

use super::{Picture, Reason};

pub(super) struct Decoder(Box<dyn ImageDecoder>);

impl Decoder {
    pub fn new(file: File, path: &Path) -> Result<Self, Reason> {
        let mut reader = ImageReader::new(BufReader::new(file));
        // The contents decide, but nothing in a TGA file says that it is one.
        if let Ok(format) = ImageFormat::from_path(path) {
            reader.set_format(format);
        }
        let reader = reader.with_guessed_format()?;
        let format = reader.format().filter(ImageFormat::reading_enabled).ok_or(Reason::UnknownFormat)?;
        if format != ImageFormat::Jpeg {
            return Ok(Self(Box::new(reader.into_decoder()?)));
        }
        let mut bytes = Vec::new();
        reader.into_inner().read_to_end(&mut bytes)?;
        if is_cut_jpeg(&bytes) {
            return Err(Reason::CutShort);
        }
        Ok(Self(Box::new(ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?)))
    }

    pub fn desc(&self) -> TextureDesc {
        let (width, height) = self.0.dimensions();
        let color = self.0.color_type();
        let format = match color.bytes_per_pixel() / color.channel_count() {
            1 => Format::Rgba8Unorm,
            2 => Format::Rgba16Unorm,
            _ => Format::Rgba32Float,
        };
        TextureDesc::new(width, height, format)
    }

    pub fn decode(mut self, turns_upright: bool) -> Result<Picture, Reason> {
        let format = self.desc().format;
        let is_grey = matches!(self.0.color_type(), ColorType::L8 | ColorType::L16);
        let orientation = turns_upright.then(|| self.0.orientation()).transpose()?;
        let mut image = DynamicImage::from_decoder(self.0)?;
        if let Some(orientation) = orientation {
            image.apply_orientation(orientation);
        }
        let image: DynamicImage = match format {
            Format::Rgba8Unorm => image.into_rgba8().into(),
            Format::Rgba16Unorm => image.into_rgba16().into(),
            _ => image.into_rgba32f().into(),
        };
        let desc = TextureDesc::new(image.width(), image.height(), format);
        Ok(Picture { desc, texels: image.into_bytes(), is_grey })
    }
}

/// Whether a file starts as a JPEG and lacks the end marker. The decoder would silently fill the rest with grey.
fn is_cut_jpeg(file: &[u8]) -> bool {
    const START_OF_IMAGE: u8 = 0xd8;
    const END_OF_IMAGE: u8 = 0xd9;
    let Some(mut rest) = file.strip_prefix(&[0xff, START_OF_IMAGE]) else { return false };
    loop {
        rest = match rest {
            [] => return true,
            [0xff, END_OF_IMAGE, ..] => return false,
            // These markers have a length. Such a segment may hold a thumbnail with an end marker of its own.
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([*high, *low]));
                rest.get(2 + length..).unwrap_or_default()
            }
            [_, after @ ..] => after,
        };
    }
}

pub(super) fn scaled(picture: &Picture, width: u32, height: u32) -> Option<Picture> {
    let texels = match (picture.desc.shape, picture.desc.format) {
        (Shape::Flat, Format::Rgba8Unorm) => scaled_as::<Rgba<u8>, _>(picture, width, height, u8::from_ne_bytes),
        (Shape::Flat, Format::Rgba16Unorm) => scaled_as::<Rgba<u16>, _>(picture, width, height, u16::from_ne_bytes),
        (Shape::Flat, Format::Rgba32Float) => scaled_as::<Rgba<f32>, _>(picture, width, height, f32::from_ne_bytes),
        _ => None,
    }?;
    Some(Picture { desc: TextureDesc::new(width, height, picture.desc.format), texels, is_grey: picture.is_grey })
}

fn scaled_as<P, const BYTES: usize>(
    picture: &Picture,
    width: u32,
    height: u32,
    channel: fn([u8; BYTES]) -> P::Subpixel,
) -> Option<Vec<u8>>
where
    P: Pixel + 'static,
    [P::Subpixel]: EncodableLayout,
{
    let (channels, _) = picture.texels.as_chunks();
    let channels = Vec::from_iter(channels.iter().copied().map(channel));
    let image = ImageBuffer::<P, _>::from_raw(picture.desc.width, picture.desc.height, channels)?;
    Some(resize(&image, width, height, FilterType::Triangle).into_raw().as_bytes().to_vec())
}
