//! The textures that the parameter tables of a composed shader describe.

use std::path::PathBuf;

use framewright::program::{BindingKind, DescribedTexture, Dimension, Scalar};
use framewright::{Error, ErrorKind, Format, PersistentTexture, Program, Result, TextureDesc};
use framewright_assets::PictureFile;
use framewright_assets::limits::MAX_TEXTURE_BYTES;

/// Loads or creates the textures that `program` describes and uses, each with the name of its binding.
/// Files are looked for in `folders`, in order, and scaled to the size that is described, if one is.
pub fn described_textures(program: &Program, folders: &[PathBuf]) -> Result<Vec<(String, PersistentTexture)>> {
    let interface = program.interface();
    let textures = interface.described.iter().filter_map(|described| {
        let binding = interface.bindings.iter().find(|found| found.name == described.binding)?;
        let texture = match &described.file {
            _ if binding.stages.is_empty() => return None,
            Some(file) => load(file, described.size, folders),
            None => create(described, binding.kind),
        };
        let refuse = |why| format!("texture \"{}\": {why}\n  --> {}", binding.name, described.described_at);
        let texture = texture.map_err(|why| Error::new(ErrorKind::Invalid, refuse(why)));
        Some(texture.map(|texture| (binding.name.clone(), texture)))
    });
    textures.collect()
}

pub(crate) fn find_file(file: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    folders.iter().map(|folder| folder.join(file)).find(|path| path.is_file())
}

fn create(described: &DescribedTexture, kind: BindingKind) -> Result<PersistentTexture, String> {
    let (dimension, format) = match kind {
        BindingKind::StorageImage { dimension, format, .. } => (dimension, format),
        BindingKind::Sampled { dimension, scalar: Scalar::Float, compares: false } => (dimension, Format::Rgba8Unorm),
        BindingKind::Sampled { dimension, scalar: Scalar::Uint, .. } => (dimension, Format::Rgba8Uint),
        _ => return Err("a shadow or signed sampler cannot be created, so the host must bind it".to_owned()),
    };
    let [width, height] = described.size.unwrap_or([1; 2]);
    let flat = TextureDesc::new(width, height, format);
    let desc = match dimension {
        Dimension::Flat => flat,
        Dimension::Array => flat.array(1),
        Dimension::Cube => flat.cube(),
        Dimension::Volume => flat.volume(1),
        _ => return Err("a multisampled texture cannot be created, so the host must bind it".to_owned()),
    };
    let full = if format.is_integer() { 1.0 } else { 255.0 };
    Ok(PersistentTexture::cleared(within_limit(desc)?, described.color.map(|level| f32::from(level) / full)))
}

fn load(file: &str, size: Option<[u32; 2]>, folders: &[PathBuf]) -> Result<PersistentTexture, String> {
    let path = find_file(file, folders).ok_or_else(|| format!("no resource folder holds \"{file}\""))?;
    let picture = PictureFile::open(path).and_then(|file| file.within_limit(1)?.decode());
    let mut picture = picture.map_err(|error| error.to_string())?;
    if let Some([width, height]) = size.filter(|size| *size != [picture.desc.width, picture.desc.height]) {
        within_limit(TextureDesc::new(width, height, picture.desc.format))?;
        let refusal = || format!("\"{file}\" is no flat picture, so it cannot be scaled to {width}x{height}");
        picture = picture.scaled(width, height).ok_or_else(refusal)?;
    }
    Ok(picture.into_texture(u8::MAX))
}

fn within_limit(desc: TextureDesc) -> Result<TextureDesc, String> {
    match desc.packed_bytes(desc.whole()) {
        0 => Err("it is empty".into()),
        1..=MAX_TEXTURE_BYTES => Ok(desc),
        _ => Err(format!("it takes more than the limit of {MAX_TEXTURE_BYTES} bytes")),
    }
}
