//! The textures that the parameter tables of a composed shader describe.

use std::path::{Path, PathBuf};

use framewright::program::{BindingKind, DescribedTexture, Dimension, Scalar};
use framewright::{Diagnostic, Format, PersistentTexture, Position, Program, Result, TextureDesc};

use crate::folders::Folders;
use crate::limits::MAX_TEXTURE_BYTES;

/// Loads or creates the textures that `program` describes and uses, each with the name of its binding.
/// Files are looked for in `folders`, in order, and scaled to the size that is described, if one is.
pub fn described_textures(program: &Program, folders: &[PathBuf]) -> Result<Vec<(String, PersistentTexture)>> {
    let interface = program.interface();
    let mut textures = Vec::new();
    for described in &interface.described {
        let binding = interface.bindings.iter().find(|binding| binding.name == described.binding);
        let Some(binding) = binding.filter(|binding| !binding.stages.is_empty()) else { continue };
        let texture = match &described.file {
            Some(file) => find(file, folders).and_then(|path| load(&path, described.size)),
            None => create(described, binding.kind),
        };
        let refuse = |why| {
            let message = format!("texture \"{}\": {why}", binding.name);
            Diagnostic::error(message).at(position(described, folders))
        };
        textures.push((binding.name.clone(), texture.map_err(refuse)?));
    }
    Ok(textures)
}

/// The files that [`described_textures`] would read, for a caller that watches them.
pub fn described_files(program: &Program, folders: &[PathBuf]) -> Vec<PathBuf> {
    let names = program.interface().described.iter().filter_map(|described| described.file.as_deref());
    names.filter_map(|name| find(name, folders).ok()).collect()
}

/// A program knows only the name of the file that describes a texture, and users want its path.
fn position(described: &DescribedTexture, folders: &[PathBuf]) -> Option<Position> {
    let mut position = described.position()?;
    if let Ok(path) = find(&position.file, folders) {
        position.file = path.display().to_string();
    }
    Some(position)
}

fn find(file: &str, folders: &[PathBuf]) -> Result<PathBuf, String> {
    let mut listed = Folders::new();
    for folder in folders {
        listed.add(folder).map_err(|error| error.to_string())?;
    }
    listed.find(file).ok_or_else(|| format!("no resource folder holds \"{file}\""))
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

#[cfg(not(feature = "pictures"))]
fn load(path: &Path, _size: Option<[u32; 2]>) -> Result<PersistentTexture, String> {
    Err(format!("reading \"{}\" takes the cargo feature \"pictures\"", path.display()))
}

#[cfg(feature = "pictures")]
fn load(path: &Path, size: Option<[u32; 2]>) -> Result<PersistentTexture, String> {
    let picture = crate::PictureFile::open(path).and_then(|file| file.within_limit(1)?.decode());
    let mut picture = picture.map_err(|error| error.to_string())?;
    if let Some([width, height]) = size.filter(|size| *size != [picture.desc.width, picture.desc.height]) {
        within_limit(TextureDesc::new(width, height, picture.desc.format))?;
        let file = crate::file_name(path);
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
