//! What the effects run on.

use std::path::Path;

use anyhow::Result;
use framewright::backend::DeviceFacts;
use framewright::{Graph, PersistentTexture, Texture};
use framewright_assets::{Picture, PictureFile};

use super::player::Player;
use crate::picture;
use crate::video::{self, Matrix};

pub enum Input {
    /// The header waits here until a device has said how large a picture may be.
    Picture(PersistentTexture, Option<PictureFile>),
    Clip(Box<Player>),
}

impl Input {
    pub fn open(path: Option<&Path>, matrix: Matrix) -> Result<Self> {
        Ok(match path {
            None => Self::still(picture::test_card()),
            Some(path) if video::is_clip(path) => Self::Clip(Box::new(Player::open(path, matrix)?)),
            Some(path) => {
                picture::open(path).map(|header| Self::Picture(PersistentTexture::new(header.desc()), Some(header)))?
            }
        })
    }

    fn still(picture: Picture) -> Self {
        Self::Picture(PersistentTexture::with_texels(picture.desc, picture.texels), None)
    }

    pub fn size(&self) -> [u32; 2] {
        match self {
            Self::Picture(texture, _) => [texture.desc().width, texture.desc().height],
            Self::Clip(player) => player.clip.size,
        }
    }

    pub fn prepare(&mut self, facts: &DeviceFacts) -> Result<()> {
        match self {
            Self::Picture(_, None) => {}
            Self::Picture(_, Some(header)) => {
                header.check_fits(facts)?;
                *self = Self::still(header.decode()?);
            }
            Self::Clip(player) => facts.check_fits("the clip", player.clip.desc())?,
        }
        Ok(())
    }

    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        if let Self::Clip(player) = self { player.advance(seconds) } else { Ok(()) }
    }

    pub fn declare<'f>(&'f self, graph: &mut Graph<'f>) -> Texture {
        match self {
            Self::Picture(texture, _) => graph.persistent("input", texture),
            Self::Clip(player) => player.declare(graph),
        }
    }
}
