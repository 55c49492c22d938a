//! What the checker is told: the accesses and barriers of Vulkan commands.

use std::ops::Range;

use ash::vk;

use super::scope::Masks;

/// The handle of an image or a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ResourceId(pub u64);

/// One of the device's queues.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueueInfo {
    pub index: usize,
    pub family: u32,
    pub has_graphics: bool,
}

/// Some subresources of an image, or some bytes of a buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub aspects: vk::ImageAspectFlags,
    pub mips: Range<u32>,
    /// Layers, or bytes.
    pub span: Range<u64>,
}

impl Region {
    pub fn bytes(offset: u64, size: u64) -> Self {
        Self { aspects: vk::ImageAspectFlags::COLOR, mips: 0..1, span: offset..offset.saturating_add(size) }
    }

    pub fn subresources(range: vk::ImageSubresourceRange) -> Self {
        let layers = range.base_array_layer.into()..range.base_array_layer.saturating_add(range.layer_count).into();
        let mips = range.base_mip_level..range.base_mip_level.saturating_add(range.level_count);
        Self { aspects: range.aspect_mask, mips, span: layers }
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.span.start <= other.span.start
            && other.span.end <= self.span.end
            && self.mips.start <= other.mips.start
            && other.mips.end <= self.mips.end
            && self.aspects.contains(other.aspects)
    }
}

/// What an access means for the contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It depends on them.
    Needs,
    /// It replaces all of them.
    Fills,
    /// It replaces a rectangle of them.
    Patches,
    /// It leaves them as they are.
    Keeps,
    /// It leaves them undefined.
    Spoils,
}

#[derive(Clone, Debug)]
pub struct Access {
    pub resource: ResourceId,
    pub region: Region,
    pub stage: vk::PipelineStageFlags2,
    pub kind: vk::AccessFlags2,
    /// The layout that the command says an image is in.
    pub layout: Option<vk::ImageLayout>,
    pub effect: Effect,
}

/// A memory, buffer or image barrier.
#[derive(Clone, Debug)]
pub struct Barrier {
    pub source: Masks,
    pub destination: Masks,
    /// `None` for all memory.
    pub target: Option<(ResourceId, Region)>,
    /// The old and the new.
    pub layouts: Option<[vk::ImageLayout; 2]>,
    /// The source and the destination, if they differ.
    pub families: Option<[u32; 2]>,
}

#[derive(Clone, Debug)]
pub enum Command {
    /// A draw, a dispatch or a transfer.
    Action(Vec<Access>),
    /// The load operations.
    BeginRendering(Vec<Access>),
    /// The resolve and store operations.
    EndRendering(Vec<Access>),
    Barriers(Vec<Barrier>),
}
