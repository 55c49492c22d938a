//! The blur followed by six per-pixel effects, each an ordinary shader of its own.

use std::cell::RefCell;

use anyhow::Result;
use framewright::{Chain, Format, Optimize, PersistentTexture, Promotion, TextureDesc, Usage};
use framewright_effects::Effects;

use crate::variants::Variant;

const EFFECTS: [&str; 7] = ["gaussian-blur", "exposure", "color-matrix", "tone-map", "vignette", "lut", "dither"];
const SETTINGS: [(&str, &[f64]); 4] = [
    ("exposure.stops", &[0.5]),
    ("color-matrix.red", &[0.8, 0.15, 0.05]),
    ("color-matrix.blue", &[0.0, 0.1, 0.9]),
    ("dither.levels", &[256.0]),
];
const TABLE_SIDE: u32 = 33;

/// The first runs as written.
pub fn variants(sigma: f64, desc: TextureDesc) -> Result<[Variant; 6]> {
    let effects = Effects::new()?;
    let whole = |name, optimize| -> Result<Variant> {
        let chain = RefCell::new(chain(&effects, &EFFECTS, sigma)?);
        let variant = Variant::new(name, move |graph, source, target| chain.borrow_mut().apply(graph, source, target));
        Ok(Variant { optimize, promotion: Promotion::Probe, ..variant })
    };
    let no_storage = Usage::TEXTURE - Usage::STORAGE;
    Ok([
        whole("as written", Optimize::None)?,
        unfused(&effects, sigma, desc)?,
        whole("faithful", Optimize::Faithful)?,
        whole("fast", Optimize::Fast)?,
        Variant { target_usage: no_storage, ..whole("faithful, no storage usage", Optimize::Faithful)? },
        Variant { target_usage: no_storage, ..whole("fast, no storage usage", Optimize::Fast)? },
    ])
}

/// Each effect as a dispatch of its own. What is written to a persistent texture is not fused.
fn unfused(effects: &Effects, sigma: f64, desc: TextureDesc) -> Result<Variant> {
    let chains = EFFECTS.iter().map(|&name| chain(effects, &[name], sigma)).collect::<Result<Vec<_>>>()?;
    let (chains, kept) = (RefCell::new(chains), [(); 2].map(|()| PersistentTexture::new(desc)));
    let variant = Variant::new("unfused compute", move |graph, source, target| {
        chains.borrow_mut().iter_mut().enumerate().fold(source, |picture, (index, chain)| {
            let next = if index + 1 == EFFECTS.len() { target } else { graph.persistent("between", &kept[index % 2]) };
            chain.apply(graph, picture, next)
        })
    });
    Ok(Variant { optimize: Optimize::Faithful, promotion: Promotion::Always, ..variant })
}

fn chain(effects: &Effects, names: &[&str], sigma: f64) -> Result<Chain> {
    let mut chain = effects.chain();
    for name in names {
        chain.push(effects.create(name)?);
    }
    let sigma = [sigma];
    for (path, values) in SETTINGS.into_iter().chain([("gaussian-blur.sigma", &sigma[..])]) {
        if names.iter().any(|name| path.starts_with(name)) {
            chain.set(path, values)?;
        }
    }
    chain.set_texture("lut", &table());
    Ok(chain)
}

/// A gentle curve on each channel.
fn table() -> PersistentTexture {
    let level = |step: u32| (255.0 * (f64::from(step % TABLE_SIDE) / f64::from(TABLE_SIDE - 1)).powf(0.9)) as u8;
    let texel = |index| [level(index), level(index / TABLE_SIDE), level(index / TABLE_SIDE.pow(2)), u8::MAX];
    let desc = TextureDesc::new(TABLE_SIDE, TABLE_SIDE, Format::Rgba8Unorm).volume(TABLE_SIDE);
    PersistentTexture::with_texels(desc, (0..TABLE_SIDE.pow(3)).flat_map(texel).collect::<Vec<_>>())
}
