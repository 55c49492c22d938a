//! What the effects run on.

use std::path::Path;

use anyhow::Result;
use framewright::backend::DeviceFacts;
use framewright::{Graph, PersistentTexture, Texture};

use crate::picture::{Header, Picture};

pub struct Input {
    /// Not decoded until a device has said how large it may be.
    waiting: Option<Header>,
    texture: PersistentTexture,
}

impl Input {
    pub fn open(path: Option<&Path>) -> Result<Self> {
        Ok(match path.map(Header::read).transpose()? {
            Some(header) => Self { texture: PersistentTexture::new(header.desc()), waiting: Some(header) },
            None => Self { texture: texture_of(&Picture::test_card()), waiting: None },
        })
    }

    pub fn size(&self) -> [u32; 2] {
        [self.texture.desc().width, self.texture.desc().height]
    }

    pub fn prepare(&mut self, facts: &DeviceFacts) -> Result<()> {
        if let Some(header) = self.waiting.take() {
            header.check_fits(facts)?;
            self.texture = texture_of(&header.decode()?);
        }
        Ok(())
    }

    pub fn declare(&self, graph: &mut Graph<'_>) -> Texture {
        graph.persistent("input", &self.texture)
    }
}

fn texture_of(picture: &Picture) -> PersistentTexture {
    PersistentTexture::with_texels(picture.desc(), picture.bytes())
}
