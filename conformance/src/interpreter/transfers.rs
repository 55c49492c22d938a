//! Copies, blits and clears.

use framewright::backend::Transfer;
use framewright::{Filter, Result};

use super::memory::{Store, positions};
use super::unsupported;
use crate::texel::cleared;

pub(super) fn run(store: &mut Store, transfer: Transfer<'_>) -> Result<()> {
    match transfer {
        Transfer::UploadTexture(bytes, to) => store.texels(store.level(to)).copy_from_slice(bytes),
        Transfer::UploadBuffer(bytes, to) => store.slice(to).copy_from_slice(bytes),
        Transfer::Texture { from, to } => {
            let bytes = store.texels(store.level(from)).to_vec();
            store.texels(store.level(to)).copy_from_slice(&bytes);
        }
        Transfer::Buffer { from, to } => {
            let bytes = store.slice(from).to_vec();
            store.slice(to).copy_from_slice(&bytes);
        }
        Transfer::BufferToTexture(from, to) => {
            let bytes = store.slice(from).to_vec();
            store.texels(store.level(to)).copy_from_slice(&bytes);
        }
        Transfer::TextureToBuffer(from, to) => {
            let bytes = store.texels(store.level(from)).to_vec();
            store.slice(to).copy_from_slice(&bytes);
        }
        Transfer::FillBuffer(to, word) => store.slice(to).as_chunks_mut().0.fill(word.to_ne_bytes()),
        Transfer::ClearTexture(to, value) => {
            let to = store.level(to);
            positions(to.size).for_each(|at| store.store(to, at, cleared(value)));
        }
        Transfer::Blit { filter: Filter::Linear, .. } => return Err(unsupported("linear blits")),
        Transfer::Blit { from, to, flip, .. } => {
            let (from, to) = (store.level(from), store.level(to));
            for at in positions(to.size) {
                let [x, y, z] = [0, 1, 2].map(|axis| (2 * at[axis] + 1) * from.size[axis] / (2 * to.size[axis]));
                store.store(to, at, store.load(from, [x, if flip { from.size[1] - 1 - y } else { y }, z]));
            }
        }
    }
    Ok(())
}
