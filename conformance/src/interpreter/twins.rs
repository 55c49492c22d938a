//! The shaders of random graphs, in Rust.

use framewright::backend::{Bound, Launch, Slice};
use framewright::program::BindingKind;
use framewright::{Channels, Compare, IndexFormat, Program, RasterState, Result};

use super::attachments::Attachments;
use super::memory::{Store, positions, positions_in};
use super::unsupported;
use crate::texel::Texel;

#[derive(Clone, Copy)]
pub(super) enum Twin {
    Paint,
    Store,
    Spell,
}

impl Twin {
    pub fn of(program: &Program) -> Result<Self> {
        match program.name() {
            "paint.frag" => Ok(Self::Paint),
            "store.comp" => Ok(Self::Store),
            "spell.comp" => Ok(Self::Spell),
            name => Err(unsupported(&format!("twin of \"{name}\""))),
        }
    }
}

#[derive(Default)]
pub(super) struct Bindings {
    pub resources: Vec<Bound>,
    pub uniforms: Vec<u8>,
    pub vertices: Vec<Slice>,
    pub indices: Option<(Slice, IndexFormat)>,
}

fn stir(hash: u32, word: u32) -> u32 {
    let hash = (hash ^ word).wrapping_mul(0x9e37_79b1);
    hash ^ (hash >> 15)
}

fn to_word(texel: Texel) -> u32 {
    u32::from_le_bytes(texel.map(|value| (value * 255.0 + 0.5) as u8))
}

fn to_texel(word: u32) -> Texel {
    word.to_le_bytes().map(|byte| f64::from(byte) / 255.0)
}

/// A shader's source, read in full.
struct Digest {
    salt: u32,
    words: Vec<u32>,
    /// The size of each mip level, and its texels as words.
    levels: Vec<([u32; 3], Vec<u32>)>,
}

impl Digest {
    fn at(&self, [x, y, z]: [u32; 3]) -> u32 {
        let (mut hash, shift) = (stir(self.salt, x + 256 * y + 65536 * z), self.salt & 7);
        if !self.words.is_empty() {
            hash = stir(hash, self.words[hash as usize % self.words.len()]);
        }
        for &([width, height, layers], ref words) in &self.levels {
            for layer in 0..layers {
                hash =
                    stir(hash, words[((layer * height + (y + shift) % height) * width + (x + shift) % width) as usize]);
            }
        }
        hash
    }
}

/// One draw or dispatch.
pub(super) struct Invocation<'a> {
    pub program: &'a Program,
    pub state: RasterState,
    pub bindings: &'a Bindings,
    pub store: &'a mut Store,
}

impl Invocation<'_> {
    pub fn run(mut self, twin: Twin, launch: &Launch, attachments: &Attachments) {
        match (twin, launch) {
            (Twin::Paint, _) if self.covers_viewport(launch) => self.paint(attachments),
            (Twin::Store, &Launch::Dispatch(groups)) => self.store(groups),
            (Twin::Store, &Launch::DispatchIndirect(arguments)) => {
                let groups = self.store.words(arguments);
                self.store([groups[0], groups[1], groups[2]]);
            }
            (Twin::Spell, Launch::Dispatch(_)) => self.spell(),
            _ => {}
        }
    }

    fn uniform<const N: usize>(&self, name: &str) -> [u32; N] {
        let uniforms = &self.program.interface().uniforms;
        let uniform = uniforms.iter().find(|uniform| uniform.name == name).expect("the shader declares it");
        let word = |index| self.bindings.uniforms[uniform.component_offset(index)..].first_chunk();
        std::array::from_fn(|index| u32::from_ne_bytes(*word(index).expect("it lies in the block")))
    }

    fn bound(&self, name: &str) -> Option<(BindingKind, Bound)> {
        let mut bindings = self.program.interface().bindings.iter().zip(&self.bindings.resources);
        bindings.find(|(binding, _)| binding.name == name).map(|(binding, &bound)| (binding.kind, bound))
    }

    fn digest(&mut self) -> Digest {
        let [salt] = self.uniform("salt");
        let mut digest = Digest { salt, words: Vec::new(), levels: Vec::new() };
        let (view, channels) = match (self.bound("source"), self.program.interface().inputs.is_empty()) {
            (Some((_, Bound::Sampled(view, sampler))), _) => (view, sampler.channels),
            (Some((_, Bound::Image(view))), _) => (view, Channels::Stored),
            (Some((_, Bound::Buffer(slice))), _) => return Digest { words: self.store.words(slice), ..digest },
            (_, false) => return Digest { words: self.store.words(self.bindings.vertices[0])[..4].into(), ..digest },
            (_, true) => return digest,
        };
        let swizzle = |texel: Texel| match channels {
            Channels::Luminance => [texel[0], texel[0], texel[0], 1.0],
            _ => texel,
        };
        for level in view.range.mip_levels().map(|mip| self.store.level_of(view.texture, view.range, mip)) {
            let words = positions(level.size).map(|at| to_word(swizzle(self.store.load(level, at))));
            digest.levels.push((level.size, words.collect()));
        }
        digest
    }

    /// Whether the draw is of the one triangle that the vertex shader makes. Spoilt arguments draw nothing.
    fn covers_viewport(&mut self, launch: &Launch) -> bool {
        let is_indexed = match *launch {
            Launch::Draw { ref vertices, instances } => return (vertices, instances) == (&(0..3), 1),
            Launch::DrawIndirect(arguments) => return self.store.words(arguments) == [3, 1, 0, 0],
            Launch::DrawIndexed { ref indices, base_vertex, instances } => {
                (indices, base_vertex, instances) == (&(0..3), 0, 1)
            }
            Launch::DrawIndexedIndirect(arguments) => self.store.words(arguments) == [3, 1, 0, 0, 0],
            Launch::Dispatch(_) | Launch::DispatchIndirect(_) => false,
        };
        let indices = self.bindings.indices.filter(|_| is_indexed).map(|(slice, _)| self.store.words(slice));
        indices.is_some_and(|indices| (0..3).all(|corner| indices[..3].contains(&corner)))
    }

    fn paint(&mut self, attachments: &Attachments) {
        let (digest, is_sparse) = (self.digest(), self.uniform("sparse") != [0]);
        let colors: Vec<_> = attachments.colors.iter().map(|color| color.level).collect();
        let depth = attachments.depth.map(|depth| depth.level);
        let is_in_viewport = |&[x, y, _]: &[u32; 3]| attachments.viewport.contains(framewright::Rect::new(x, y, 1, 1));
        for at in positions_in(attachments.scissor, attachments.views).filter(is_in_viewport) {
            let hash = digest.at([at[0], at[1], 0]);
            let (choice, tests) = (stir(hash, 2), self.state.depth_compare == Compare::Less);
            let distance = f64::from(choice & 255) / 256.0;
            let is_hidden = depth.is_some_and(|depth| tests && distance >= self.store.load(depth, at)[0]);
            if is_hidden || (is_sparse && choice & 256 != 0) {
                continue;
            }
            if let Some(depth) = depth.filter(|_| self.state.depth_write) {
                self.store.store(depth, at, [distance, 0.0, 0.0, 0.0]);
            }
            for (location, (&color, word)) in colors.iter().zip([hash, stir(hash, 1)]).enumerate() {
                let (old, new) = (self.store.load(color, at), to_texel(word));
                let mask = self.state.output_at(location).write_mask;
                self.store.store(
                    color,
                    at,
                    std::array::from_fn(|channel| if mask[channel] { new[channel] } else { old[channel] }),
                );
            }
        }
    }

    fn store(&mut self, groups: [u32; 3]) {
        let (digest, reach, size) = (self.digest(), self.uniform::<3>("reach"), self.program.interface().group_size);
        let reached = positions([0, 1, 2].map(|axis| groups[axis].saturating_mul(size[axis]).min(reach[axis])));
        match self.bound("target") {
            Some((BindingKind::StorageImage { reads, .. }, Bound::Image(view))) => {
                let level = self.store.level(view);
                for at in reached {
                    let hash = digest.at(at);
                    let hash = if reads { stir(hash, to_word(self.store.load(level, at))) } else { hash };
                    self.store.store(level, at, to_texel(hash));
                }
            }
            Some((BindingKind::StorageBuffer { reads, .. }, Bound::Buffer(slice))) => {
                for (word, at) in self.store.slice(slice).as_chunks_mut().0.iter_mut().zip(reached) {
                    let hash = digest.at(at);
                    *word = if reads { stir(hash, u32::from_ne_bytes(*word)) } else { hash }.to_ne_bytes();
                }
            }
            other => unreachable!("{other:?} cannot be written"),
        }
    }

    fn spell(&mut self) {
        let Some((_, Bound::Buffer(target))) = self.bound("target") else { unreachable!("the shader has a target") };
        let words: [u32; 16] = self.uniform("words");
        self.store.slice(target).copy_from_slice(bytemuck::cast_slice(&words));
    }
}
