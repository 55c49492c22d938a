//! Builds the chain that the options describe.

use anyhow::{Result, bail, ensure};
use framewright::backend::DeviceFacts;
use framewright::limits::MAX_EFFECTS;
use framewright::{Chain, PersistentTexture, Usage};
use framewright_assets::{PictureFile, has_extension};
use framewright_effects::{Cube, Watch};

use crate::arguments::{ChainOptions, NamedFile};
use crate::picture;
use crate::resources::{Resources, warn_of_problems};

/// A chain in which all has been checked that needs no device.
pub struct CheckedChain {
    chain: Chain,
    /// Not decoded until a device has said how large they may be.
    textures: Vec<(String, PictureFile)>,
}

impl CheckedChain {
    pub fn new(options: &ChainOptions) -> Result<Self> {
        Self::watched(options, &Watch::default())
    }

    /// Also tells `watch` of every file that it depends on.
    pub fn watched(options: &ChainOptions, watch: &Watch) -> Result<Self> {
        let count = options.effects.len();
        ensure!(count <= MAX_EFFECTS, "a chain has at most {MAX_EFFECTS} effects, not {count}");
        let resources = Resources::watched(&options.resources, watch)?;
        let mut chain = resources.effects.chain();
        for word in &options.effects {
            let effect = resources.effect(watch.path(word));
            watch.library(&resources.library);
            chain.push(effect?);
        }
        for setting in &options.settings {
            chain.set(&setting.path, &setting.values)?;
        }

        let mut textures = Vec::new();
        for NamedFile { name, path } in &options.textures {
            watch.path(path);
            let is_taken = if has_extension(path, "cube") {
                Cube::load(path)?.supply(&mut chain, name)
            } else if has_extension(path, "dds") {
                chain.set_texture(name, &framewright_compositor::load_texture(path)?)
            } else {
                let header = picture::open(path)?;
                let placeholder = PersistentTexture::new(header.desc());
                textures.push((name.clone(), header));
                chain.set_texture(name, &placeholder)
            };
            if !is_taken {
                let missing = chain.effects().flat_map(|(_, effect)| effect.missing_textures());
                let hint = missing.map(|name| format!("; \"{name}\" still needs one")).next().unwrap_or_default();
                bail!("no effect in the chain takes a texture called \"{name}\"{hint}");
            }
        }
        for (_, effect) in chain.effects() {
            if let Some(name) = effect.missing_textures().first() {
                bail!("effect \"{}\" needs a texture \"{name}\": add --texture {name}=FILE", effect.name());
            }
        }
        warn_of_problems(&chain);
        Ok(Self { chain, textures })
    }

    /// The chain, with its textures decoded.
    pub fn for_device(&mut self, facts: &DeviceFacts) -> Result<&mut Chain> {
        for (name, header) in self.textures.drain(..) {
            picture::check_fits(&header, facts)?;
            self.chain.set_texture(&name, &header.decode()?.into_texture(u8::MAX).usage(Usage::TEXTURE));
        }
        Ok(&mut self.chain)
    }
}
