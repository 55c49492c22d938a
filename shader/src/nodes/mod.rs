//! Shaders that are composed from a skeleton and nodes, so that nobody writes every permutation.
//!
//! ```
//! use framewright_shader::nodes::Composer;
//!
//! let shaders = Composer::new();
//! let vertex = shaders.load("SimpleTrans<Morph, Skin>")?;
//! assert!(vertex.glsl().contains("Skin_bones"));
//! let program = shaders.program("SimpleTrans<Morph, Skin> + Surface<Fog>")?;
//! assert!(program.interface().uniforms.iter().any(|uniform| uniform.name == "Skin.bones"));
//! # Ok::<(), framewright_shader::ShaderError>(())
//! ```
//!
//! A name is parsed (`name`), its files are found (`catalog`) and split into sections (`sections`), and each node is
//! given a socket (`fit`). Each file is then preprocessed by itself, a node's globals are renamed (`private`), and
//! calls are written where the sockets were (`wire`). Tokens keep their positions throughout, so errors point into the
//! files that people wrote.

mod catalog;
mod compose;
mod composer;
mod entry;
mod fit;
mod library;
mod name;
mod ports;
mod print;
mod private;
mod sections;
mod table;
mod wire;
mod words;

use std::path::PathBuf;

pub(crate) use compose::compose;
pub use composer::{Composed, Composer};
pub(crate) use table::with_tables;

use crate::error::{ErrorKind, ShaderError};
use crate::source::Source;
use crate::token::Origin;

/// Nodes in one shader.
pub const MOST_NODES: usize = 64;
/// Sockets in one skeleton.
pub const MOST_SOCKETS: usize = 64;
/// Inputs, or outputs, of one socket or node.
pub const MOST_PORTS: usize = 64;
/// Sections in one file, and rows in its parameter tables.
pub const MOST_SECTIONS: usize = 1024;
/// Bytes in the name of a combination.
pub const MOST_NAME_BYTES: usize = 8192;
/// Programs that one pattern may stand for.
pub const MOST_COMBINATIONS: usize = 4096;
/// Texels along each side of a described texture.
pub const MOST_TEXTURE_SIDE: u32 = 16_384;

/// What goes into a skeleton.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    /// The combination, in its one spelling.
    name: String,
    nodes: Vec<(name::Mention, Source)>,
    is_vertex: bool,
    /// For includes, whichever compiler gets the source.
    folders: Vec<PathBuf>,
}

impl Recipe {
    pub fn nodes(&self) -> impl Iterator<Item = &Source> {
        self.nodes.iter().map(|(_, node)| node)
    }
}

fn fault(at: &Origin, message: impl Into<String>) -> ShaderError {
    at.error(ErrorKind::Compose, message)
}

fn check_count(at: &Origin, count: usize, most: usize, what: &str) -> Result<(), ShaderError> {
    if count > most { Err(at.error(ErrorKind::Limit, format!("there are more than {most} {what}"))) } else { Ok(()) }
}

/// Says that `name` is unknown, and which of `known` is nearest.
fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    framewright::Error::unknown_name(what, name, known).to_string()
}

fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if items.is_empty() { "nothing".to_owned() } else { items.join(", ") }
}
