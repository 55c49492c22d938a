//! One texture of a chain, from frame to frame.
//!
//! Ogre's textures all keep their contents. That shows only where a frame reads a texture, or draws over part of it,
//! before it has replaced all of it. So a surface is persistent if its first use in a frame needs what it holds, and
//! transient otherwise.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use framewright::{Graph, PersistentTexture, Texture, TextureDesc};

use crate::link::blank;

/// What a use needs of a texture's contents.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Nothing,
    Contents,
}

/// Holds an instance's lasting textures. The chain outlives its members, so it must not hold them itself.
#[derive(Default)]
pub(super) struct Keeper {
    textures: Mutex<Vec<Arc<PersistentTexture>>>,
}

impl Keeper {
    fn textures(&self) -> MutexGuard<'_, Vec<Arc<PersistentTexture>>> {
        self.textures.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A texture that lasts until this or its keeper is dropped.
struct Kept {
    texture: Weak<PersistentTexture>,
    keeper: Weak<Keeper>,
}

impl Kept {
    fn new(texture: &Arc<PersistentTexture>, keeper: &Weak<Keeper>) -> Self {
        if let Some(keeper) = keeper.upgrade() {
            keeper.textures().push(texture.clone());
        }
        Self { texture: Arc::downgrade(texture), keeper: keeper.clone() }
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        if let Some(keeper) = self.keeper.upgrade() {
            keeper.textures().retain(|texture| Arc::as_ptr(texture) != self.texture.as_ptr());
        }
    }
}

pub(super) struct Surface {
    keeper: Weak<Keeper>,
    kept: Option<Kept>,
    latest: Option<Latest>,
}

/// A surface's newest handle.
#[derive(Clone, Copy)]
struct Latest {
    /// The chain's frame number.
    frame: u64,
    texture: Texture,
}

impl Surface {
    pub fn new(keeper: &Weak<Keeper>) -> Self {
        Self { keeper: keeper.clone(), kept: None, latest: None }
    }

    /// False once the instance that it belongs to is gone.
    pub fn has_keeper(&self) -> bool {
        self.keeper.strong_count() > 0
    }

    fn kept(&self) -> Option<Arc<PersistentTexture>> {
        self.kept.as_ref()?.texture.upgrade()
    }

    pub fn current(&self, frame: u64) -> Option<Texture> {
        self.latest.filter(|latest| latest.frame == frame).map(|latest| latest.texture)
    }

    pub fn open(&mut self, graph: &mut Graph<'_>, frame: u64, name: &str, desc: TextureDesc, need: Need) -> Texture {
        if let Some(texture) = self.current(frame) {
            return texture;
        }
        // A target is one layer, so it never replaces all of a cube or an array.
        let texture = if need == Need::Contents || desc.layers > 1 {
            let kept = self.kept().filter(|kept| kept.desc() == desc).unwrap_or_else(|| {
                let texture = Arc::new(blank(desc));
                self.kept = Some(Kept::new(&texture, &self.keeper));
                texture
            });
            graph.persistent(name, &kept)
        } else {
            self.kept = None;
            graph.texture(name, desc)
        };
        self.update(frame, texture);
        texture
    }

    /// Whether an earlier run of the chain has kept it in the frame that `graph` declares. Ask before opening it.
    pub fn is_kept_by_other_run(&self, graph: &mut Graph<'_>, frame: u64, name: &str, desc: TextureDesc) -> bool {
        let (Some(kept), Some(latest)) = (self.kept(), self.latest) else { return false };
        if latest.frame == frame {
            return false;
        }
        // Handles of different frames never name the same resource.
        if kept.desc() == desc {
            graph.persistent(name, &kept).is_same_resource(&latest.texture)
        } else {
            // This is slow, but it does not bring a texture into the frame that is about to be replaced.
            graph.written_textures().any(|(_, written)| written.is_same_resource(&latest.texture))
        }
    }

    pub fn update(&mut self, frame: u64, texture: Texture) {
        self.latest = Some(Latest { frame, texture: texture.whole() });
    }

    /// Whether a frame that was recorded has written it.
    pub fn is_on_device(&self, graph: &Graph<'_>) -> bool {
        self.kept().is_none_or(|kept| graph.was_written(&kept))
    }

    pub fn was_used_since(&self, frame: u64) -> bool {
        self.latest.is_some_and(|latest| latest.frame >= frame)
    }
}
