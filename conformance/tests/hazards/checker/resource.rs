//! What is known of each part of an image or buffer.

use std::ops::Range;

use ash::vk;

use super::input::{Region, ResourceId};
use super::order::{Operation, Point, Position, QUEUES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Never written, or discarded on purpose.
    Blank,
    /// Written within a rectangle, and blank elsewhere.
    Partial,
    Whole,
    Lost(Loss),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    NotStored,
    OverwrittenBy(ResourceId),
    /// Another queue family used it, with no transfer.
    NotTransferred,
}

/// The first half of an ownership transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Release {
    pub families: [u32; 2],
    pub layouts: Option<[vk::ImageLayout; 2]>,
}

/// A region that has been treated alike throughout.
#[derive(Clone, Debug)]
pub struct Part {
    pub region: Region,
    pub layout: vk::ImageLayout,
    pub contents: Contents,
    pub owner: Option<u32>,
    pub release: Option<Release>,
    /// Those of the last command that wrote.
    pub writes: Vec<Operation>,
    /// The last in each stage of each queue, since then.
    pub reads: Vec<Operation>,
}

/// Where a resource lies.
#[derive(Clone, Debug)]
pub struct Binding {
    pub memory: vk::DeviceMemory,
    pub bytes: Range<u64>,
}

pub struct Resource {
    pub is_image: bool,
    pub binding: Binding,
    pub parts: Vec<Part>,
    /// The others that share some of its memory.
    pub aliases: Vec<ResourceId>,
    /// Its last use on each queue.
    pub last_use: [Position; QUEUES],
    /// Whether no alias has been written since its last use.
    pub is_tenant: bool,
}

impl Resource {
    pub fn new(whole: &Region, is_image: bool, binding: Binding) -> Self {
        let aspects = [vk::ImageAspectFlags::COLOR, vk::ImageAspectFlags::DEPTH, vk::ImageAspectFlags::STENCIL];
        let part = |aspects, mip| Part {
            region: Region { aspects, mips: mip..mip + 1, span: whole.span.clone() },
            layout: vk::ImageLayout::UNDEFINED,
            contents: Contents::Blank,
            owner: None,
            release: None,
            writes: Vec::new(),
            reads: Vec::new(),
        };
        let present = aspects.into_iter().filter(|&aspect| whole.aspects.contains(aspect));
        let parts = present.flat_map(|aspect| whole.mips.clone().map(move |mip| part(aspect, mip))).collect();
        Self { is_image, binding, parts, aliases: Vec::new(), last_use: Default::default(), is_tenant: false }
    }

    /// An image and a buffer alias as soon as they share a page of `granularity` bytes.
    pub fn overlaps(&self, other: &Self, granularity: u64) -> bool {
        let page = if self.is_image == other.is_image { 1 } else { granularity };
        let (ours, theirs) = (&self.binding.bytes, &other.binding.bytes);
        self.binding.memory == other.binding.memory
            && ours.start / page <= (theirs.end - 1) / page
            && theirs.start / page <= (ours.end - 1) / page
    }

    /// Cuts parts so that each lies within `region` or outside it.
    pub fn split(&mut self, region: &Region) {
        for edge in [region.span.start, region.span.end] {
            for index in 0..self.parts.len() {
                let part = &mut self.parts[index];
                if part.region.span.start < edge && edge < part.region.span.end {
                    let mut rest = part.clone();
                    (part.region.span.end, rest.region.span.start) = (edge, edge);
                    self.parts.push(rest);
                }
            }
        }
    }

    pub fn last_uses(&self) -> impl Iterator<Item = Point> {
        self.last_use.into_iter().enumerate().map(|(queue, position)| Point { queue, position })
    }

    pub fn evict(&mut self, by: ResourceId) {
        self.is_tenant = false;
        for part in &mut self.parts {
            (part.layout, part.contents) = (vk::ImageLayout::UNDEFINED, Contents::Lost(Loss::OverwrittenBy(by)));
        }
    }
}
