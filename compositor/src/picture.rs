//! Texture files.

use std::io::BufReader;
use std::path::Path;

use dds::{ColorFormat, DataLayout, ImageViewMut, Precision};
use framewright::{Error, ErrorKind, Format, PersistentTexture, Shape, TextureDesc, Usage};
use framewright_shader::internal::open_file;
use image::{ColorType, ImageDecoder, ImageFormat, ImageReader};

use crate::limits::MOST_TEXTURE_BYTES;

type Failure = Box<dyn std::error::Error>;

/// A decoded file: its first mip level, and any others that it holds.
pub(crate) struct Picture {
    pub desc: TextureDesc,
    pub texels: Vec<u8>,
    pub is_grey: bool,
}

/// Loads a PNG, JPEG, TGA, EXR or DDS file as materials do: with the mip levels that it holds, or else generated
/// ones. A DDS file may hold a volume, a cube or an array.
pub fn load_texture(path: impl AsRef<Path>) -> framewright::Result<PersistentTexture> {
    Picture::read(path.as_ref(), 1)
        .map(|picture| picture.into_texture(u8::MAX))
        .map_err(|message| Error::new(ErrorKind::Invalid, message))
}

pub(crate) fn has_known_extension(path: &Path) -> bool {
    let is_named = |known: &&str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(known));
    ["png", "jpg", "jpeg", "tga", "exr", "dds"].iter().any(is_named)
}

impl Picture {
    /// One of the `parts` files that make a texture.
    pub fn read(path: &Path, parts: u64) -> Result<Self, String> {
        let is_dds = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dds"));
        let picture = if is_dds { read_dds(path, parts) } else { read_flat(path, parts) };
        picture.map_err(|error| format!("cannot load the texture \"{}\": {error}", path.display()))
    }

    /// The first mip level of each, as the layers of one.
    pub fn stack(faces: Vec<Self>) -> Option<Self> {
        let desc = faces.first()?.desc.mips(1);
        let level = desc.packed_bytes(desc.whole()) as usize;
        let is_alike = desc.shape == Shape::Flat && faces.iter().all(|face| face.desc.mips(1) == desc);
        is_alike.then(|| Self {
            desc: desc.cube(),
            texels: faces.iter().flat_map(|face| &face.texels[..level]).copied().collect(),
            is_grey: false,
        })
    }

    pub fn into_texture(mut self, extra_mips: u8) -> PersistentTexture {
        let wanted = extra_mips.saturating_add(1);
        let desc = self.desc.mips(if self.desc.mips > 1 { self.desc.mips.min(wanted) } else { wanted });
        self.texels.truncate(desc.packed_bytes(desc.whole()) as usize);
        PersistentTexture::with_texels(desc, self.texels).usage(Usage::SAMPLED)
    }
}

/// `desc`, if a texture made of so many `parts` like it may be loaded.
pub(crate) fn within_limit(desc: TextureDesc, parts: u64) -> Result<TextureDesc, String> {
    match desc.packed_bytes(desc.whole()).saturating_mul(parts) {
        0 => Err("it is empty".into()),
        1..=MOST_TEXTURE_BYTES => Ok(desc),
        _ => Err(format!("it takes more than the limit of {MOST_TEXTURE_BYTES} bytes")),
    }
}

fn read_flat(path: &Path, parts: u64) -> Result<Picture, Failure> {
    let mut reader = ImageReader::new(BufReader::new(open_file(path)?));
    // The contents decide, but nothing in a TGA file says that it is one.
    if let Ok(format) = ImageFormat::from_path(path) {
        reader.set_format(format);
    }
    let decoder = reader.with_guessed_format()?.into_decoder()?;
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    let format = match color.bytes_per_pixel() / color.channel_count() {
        1 => Format::Rgba8Unorm,
        2 => Format::Rgba16Unorm,
        _ => Format::Rgba32Float,
    };
    let desc = within_limit(TextureDesc::new(width, height, format), parts)?;
    let image = image::DynamicImage::from_decoder(decoder)?;
    let image: image::DynamicImage = match format {
        Format::Rgba8Unorm => image.into_rgba8().into(),
        Format::Rgba16Unorm => image.into_rgba16().into(),
        _ => image.into_rgba32f().into(),
    };
    Ok(Picture { desc, texels: image.into_bytes(), is_grey: matches!(color, ColorType::L8 | ColorType::L16) })
}

fn read_dds(path: &Path, parts: u64) -> Result<Picture, Failure> {
    let file = open_file(path)?;
    let file_bytes = file.metadata()?.len();
    let mut decoder = dds::Decoder::new_with_options(
        BufReader::new(file),
        &dds::header::ParseOptions::new_permissive(Some(file_bytes)),
    )?;
    let native = decoder.native_color();
    let (color, format) = match native.precision {
        Precision::U8 => (ColorFormat::RGBA_U8, Format::Rgba8Unorm),
        Precision::U16 => (ColorFormat::RGBA_U16, Format::Rgba16Unorm),
        Precision::F32 => (ColorFormat::RGBA_F32, Format::Rgba32Float),
    };
    let flat = TextureDesc::new(decoder.main_size().width, decoder.main_size().height, format);
    let (desc, stored_mips) = match decoder.layout() {
        DataLayout::Texture(texture) => (flat, texture.mipmaps()),
        DataLayout::Volume(volume) => (flat.volume(volume.main().depth()), volume.mipmaps()),
        DataLayout::TextureArray(array) if array.kind() == dds::TextureArrayKind::CubeMaps && array.len() == 6 => {
            (flat.cube(), array.mipmaps())
        }
        DataLayout::TextureArray(array) => (flat.array(u16::try_from(array.len())?.into()), array.mipmaps()),
    };
    let desc = within_limit(desc.mips(stored_mips), parts)?;

    // The file holds each layer's levels in turn, and a texture each level's layers.
    let mut levels = vec![Vec::new(); stored_mips.into()];
    while let Some((size, mip)) = decoder.surface_info().map(|surface| (surface.size(), surface.is_mipmap())) {
        let first = usize::from(mip);
        let is_open = |level: &usize| {
            let [width, height, _] = desc.extent(*level as u8);
            (width, height) == (size.width, size.height)
                && (levels[*level].len() as u64) < level_bytes(&desc, *level as u8)
        };
        let level = (first..levels.len()).find(is_open).ok_or("its mip levels are not of the usual sizes")?;
        let start = levels[level].len();
        levels[level].resize(start + size.pixels() as usize * usize::from(color.bytes_per_pixel()), 0);
        decoder.read_surface(ImageViewMut::new(&mut levels[level][start..], size, color).ok_or("it is too large")?)?;
    }
    Ok(Picture { desc, texels: levels.concat(), is_grey: native.channels == dds::Channels::Grayscale })
}

fn level_bytes(desc: &TextureDesc, mip: u8) -> u64 {
    desc.packed_bytes(framewright::Subresources { mip, mips: 1, ..desc.whole() })
}
