//! Mapped memory that one frame fills, and a later one uses again.

use std::sync::Arc;

use ash::vk;
use framewright::{Result, Usage};

use crate::allocator::Location;
use crate::gpu::Gpu;
use crate::storage::{Place, Stored, create_buffer};

const FIRST_CHUNK: u64 = 64 << 10;
/// Each chunk is twice the last, this many times.
const MAX_DOUBLINGS: usize = 6;
/// How many frames in a row must leave most of a ring unused before it shrinks.
const PATIENCE: u32 = 16;

struct Chunk {
    buffer: Stored<vk::Buffer>,
    bytes: u64,
}

pub(crate) struct Ring {
    usage: Usage,
    location: Location,
    /// A power of two.
    alignment: u64,
    chunks: Vec<Chunk>,
    current: usize,
    filled: u64,
    /// The bytes asked for since the last reset.
    demand: u64,
    slack_frames: u32,
}

impl Ring {
    pub fn for_uniforms(gpu: &Gpu) -> Self {
        Self::new(Usage::UNIFORM, Location::Shared, gpu.limits().min_uniform_buffer_offset_alignment)
    }

    pub fn for_uploads() -> Self {
        const MAX_TEXEL: u64 = 16;
        Self::new(Usage::COPY_SOURCE, Location::Host, MAX_TEXEL)
    }

    fn new(usage: Usage, location: Location, alignment: u64) -> Self {
        Self { usage, location, alignment, chunks: Vec::new(), current: 0, filled: 0, demand: 0, slack_frames: 0 }
    }

    /// Copies `bytes` in, and says where they are.
    #[inline]
    pub fn push(&mut self, gpu: &Arc<Gpu>, bytes: &[u8]) -> Result<vk::DescriptorBufferInfo> {
        let range = bytes.len() as u64;
        let padded = (range + self.alignment - 1) & !(self.alignment - 1);
        if self.chunks.get(self.current).is_none_or(|chunk| self.filled + padded > chunk.bytes) {
            self.advance(gpu, padded)?;
        }
        let (buffer, offset) = (&self.chunks[self.current].buffer, self.filled);
        // SAFETY: the chunk is mapped and has room, and the last frame that read it has retired.
        unsafe { buffer.mapped().add(offset as usize).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        self.filled += padded;
        self.demand += padded;
        Ok(vk::DescriptorBufferInfo { buffer: buffer.handle.raw, offset, range })
    }

    /// Moves to an empty chunk of at least `needed` bytes.
    #[cold]
    fn advance(&mut self, gpu: &Arc<Gpu>, needed: u64) -> Result<()> {
        let next = self.current + usize::from(self.filled > 0);
        if self.chunks.get(next).is_none_or(|chunk| chunk.bytes < needed) {
            let bytes = needed.max(FIRST_CHUNK << next.min(MAX_DOUBLINGS));
            let buffer = create_buffer(gpu, "framewright ring", bytes, self.usage, Place::Own(self.location))?;
            match self.chunks.get_mut(next) {
                Some(too_small) => *too_small = Chunk { buffer, bytes },
                None => self.chunks.push(Chunk { buffer, bytes }),
            }
        }
        (self.current, self.filled) = (next, 0);
        Ok(())
    }

    /// Empties it. The GPU must be done with what it held.
    pub fn reset(&mut self) {
        let capacity: u64 = self.chunks.iter().map(|chunk| chunk.bytes).sum();
        let is_slack = capacity > 4 * self.demand.max(FIRST_CHUNK);
        self.slack_frames = if is_slack { self.slack_frames + 1 } else { 0 };
        if self.slack_frames == PATIENCE {
            self.chunks.clear();
        }
        (self.current, self.filled, self.demand) = (0, 0, 0);
    }
}
