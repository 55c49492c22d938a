//! One texture of a chain, from frame to frame.
//!
//! Ogre's textures all keep their contents. That shows only where a frame reads a texture, or draws over part of it,
//! before it has replaced all of it. So a surface is persistent if its first use in a frame needs what it holds, and
//! transient otherwise.

use framewright::{Graph, PersistentTexture, Texture, TextureDesc};

/// A texture as Ogre's start: zero, or the far plane.
pub(crate) fn blank(desc: TextureDesc) -> PersistentTexture {
    PersistentTexture::cleared(desc, if desc.format.is_depth() { [1.0, 0.0, 0.0, 0.0] } else { [0.0; 4] })
}

/// What a use needs of a texture's contents.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Nothing,
    Contents,
}

#[derive(Clone, Default)]
pub(super) struct Surface {
    kept: Option<PersistentTexture>,
    /// The chain's frame number, and the latest handle in that frame.
    latest: Option<(u64, Texture)>,
}

impl Surface {
    pub fn current(&self, frame: u64) -> Option<Texture> {
        self.latest.filter(|(when, _)| *when == frame).map(|(_, texture)| texture)
    }

    pub fn open(&mut self, graph: &mut Graph<'_>, frame: u64, name: &str, desc: TextureDesc, need: Need) -> Texture {
        if let Some(texture) = self.current(frame) {
            return texture;
        }
        // A target is one layer, so it never replaces all of a cube or an array.
        self.kept = (need == Need::Contents || desc.layers > 1)
            .then(|| self.kept.take().filter(|kept| kept.desc() == desc).unwrap_or_else(|| blank(desc)));
        let texture = match &self.kept {
            Some(kept) => graph.persistent(name, kept),
            None => graph.texture(name, desc),
        };
        self.update(frame, texture);
        texture
    }

    pub fn update(&mut self, frame: u64, texture: Texture) {
        self.latest = Some((frame, texture.whole()));
    }

    /// Whether a frame that was recorded has written it.
    pub fn is_on_device(&self, graph: &Graph<'_>) -> bool {
        self.kept.as_ref().is_none_or(|kept| graph.was_written(kept))
    }

    pub fn was_used_since(&self, frame: u64) -> bool {
        self.latest.is_some_and(|(when, _)| when >= frame)
    }
}
