//! The resources of a random graph that outlive a frame.

use fastrand::Rng;
use framewright::{Format, History, PersistentBuffer, PersistentTexture, TextureDesc};

use super::builder::{BLOCK, Builder, COMMON, Cells, Part, Product, common_desc, texels};

#[derive(Debug)]
pub(super) struct Lasting {
    /// Each with what earlier frames wrote of it.
    textures: Vec<(PersistentTexture, Cells)>,
    buffer: PersistentBuffer,
    history: History,
}

/// Which of the builder's pictures the lasting textures are in one frame.
pub(super) struct Guests {
    textures: Vec<Option<usize>>,
    next_history: Option<Part>,
}

impl Lasting {
    pub fn new(rng: &mut Rng) -> Self {
        let textures = (0..rng.u8(..3)).map(|_| match (common_desc(rng), rng.bool()) {
            (desc, true) => (PersistentTexture::new(desc), Cells::default()),
            (desc, false) => {
                let texels = texels(rng, desc.format, desc.packed_bytes(desc.whole()));
                (PersistentTexture::with_texels(desc, texels), Cells::of(desc.whole()))
            }
        });
        let textures = textures.collect();
        let buffer = PersistentBuffer::with_contents(&texels(rng, Format::R8Unorm, 2 * BLOCK));
        Self { textures, buffer, history: History::new() }
    }

    pub fn enter(&self, builder: &mut Builder<'_, '_>) -> Guests {
        let textures = self.textures.iter().map(|(texture, written)| {
            (!builder.one_in(5)).then(|| {
                let handle = builder.graph.persistent("persistent", texture);
                builder.adopt(handle, *written)
            })
        });
        let textures = textures.collect();
        if builder.one_in(2) {
            let handle = builder.graph.persistent_buffer("persistent buffer", &self.buffer);
            builder.wrote_buffer(None, handle);
        }
        let next_history = builder.one_in(2).then(|| {
            let desc = TextureDesc::new(if builder.one_in(6) { 18 } else { 6 }, 5, COMMON);
            let (sides, range) = (builder.graph.history("history", &self.history, desc), desc.whole());
            if let Some(previous) = sides.previous {
                let picture = builder.adopt(previous, Cells::of(range));
                builder.unread.push(Product::Part(Part { picture, range }));
            }
            Part { picture: builder.adopt(sides.next, Cells::default()), range }
        });
        Guests { textures, next_history }
    }

    pub fn leave(&mut self, guests: &Guests, builder: &mut Builder<'_, '_>) {
        if let Some(next) = guests.next_history.filter(|_| !builder.one_in(5)) {
            builder.paint_over(next);
        }
        for ((_, written), picture) in self.textures.iter_mut().zip(&guests.textures) {
            *written = picture.map_or(*written, |picture| builder.pictures[picture].written);
        }
    }
}
