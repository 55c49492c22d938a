//! What the parameter tables of a composed shader say about its uniforms.

use serde::{Deserialize, Serialize};

use crate::Position;

/// A uniform that is to be set in each frame from the time, the camera, the lights or the object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AutomaticUniform {
    /// The uniform's name.
    pub uniform: String,
    /// The value's name in lower case, with any argument after a space: `time`, `light_position 1`.
    pub value: String,
}

impl AutomaticUniform {
    /// Binds `uniform` to `value`.
    pub fn new(uniform: impl Into<String>, value: impl Into<String>) -> Self {
        Self { uniform: uniform.into(), value: value.into() }
    }
}

/// What a texture holds unless the host binds another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct DescribedTexture {
    /// The name of its [`Binding`](super::Binding).
    pub binding: String,
    /// A picture in the resource folders. With none, the texture is created.
    pub file: Option<String>,
    /// Its width and height. With none, it has the file's size, or one texel.
    pub size: Option<[u32; 2]>,
    /// What a created texture is filled with, in 255ths.
    pub color: [u8; 4],
    /// Where it is described, as `file:line:column`, for messages.
    pub described_at: String,
}

impl DescribedTexture {
    /// Where it is described.
    pub fn position(&self) -> Option<Position> {
        let (rest, column) = self.described_at.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some(Position::new(file, line.parse().ok()?, column.parse().ok()?))
    }
}
