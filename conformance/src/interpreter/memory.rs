//! Heaps of plain bytes, and the textures and buffers that lie in them.

use std::ops::Range;

use fastrand::Rng;
use framewright::backend::{
    BufferId, Census, HeapId, Memory, Object, ResourceDesc, ResourceId, Slice, TextureId, View,
};
use framewright::{Rect, Subresources, TextureDesc};
use slotmap::SlotMap;

use crate::texel::{Texel, decode, encode};

#[derive(Clone, Copy)]
struct Place {
    heap: HeapId,
    offset: usize,
    owns_heap: bool,
}

/// One mip level of some layers. Its texels lie row after row, then layer after layer, each with all its samples.
#[derive(Clone, Copy)]
pub(super) struct Level {
    heap: HeapId,
    start: usize,
    pub desc: TextureDesc,
    /// Width, height, and layers or slices.
    pub size: [u32; 3],
}

impl Level {
    /// Some of its layers or slices.
    pub fn layers(self, first: u32, count: u32) -> Self {
        let [width, height, all] = self.size;
        assert!(first + count <= all, "{count} layers from {first} on are not among {all}");
        Self { start: self.span([0, 0, first], 0).start, size: [width, height, count], ..self }
    }

    fn stride(&self) -> usize {
        self.desc.format.texel_bytes() as usize * usize::from(self.desc.samples)
    }

    fn span(&self, [x, y, z]: [u32; 3], texels: u32) -> Range<usize> {
        let start = self.start + ((z * self.size[1] + y) * self.size[0] + x) as usize * self.stride();
        start..start + texels as usize * self.stride()
    }
}

/// Every position within `size`, in the order in which they are stored.
pub(super) fn positions([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..width * height * depth).map(move |index| [index % width, index / width % height, index / (width * height)])
}

pub(super) fn positions_in(area: Rect, layers: u32) -> impl Iterator<Item = [u32; 3]> {
    positions([area.width, area.height, layers]).map(move |[x, y, z]| [area.x + x, area.y + y, z])
}

pub(super) fn size_of(desc: ResourceDesc) -> u64 {
    match desc {
        ResourceDesc::Texture(desc) => desc.packed_bytes(desc.whole()) * u64::from(desc.samples),
        ResourceDesc::Buffer(bytes) => bytes,
    }
}

pub(super) struct Store {
    heaps: SlotMap<HeapId, Vec<u8>>,
    textures: SlotMap<TextureId, (Place, TextureDesc)>,
    buffers: SlotMap<BufferId, Place>,
    garbage: Rng,
}

impl Store {
    pub fn new() -> Self {
        let (heaps, textures, buffers) = Default::default();
        Self { heaps, textures, buffers, garbage: Rng::with_seed(0) }
    }

    pub fn create_heap(&mut self, bytes: u64) -> HeapId {
        let mut heap = vec![0; bytes as usize];
        self.garbage.fill(&mut heap);
        self.heaps.insert(heap)
    }

    pub fn create_resource(&mut self, desc: ResourceDesc, memory: Memory) -> ResourceId {
        let place = match memory {
            Memory::Placed { heap, offset } => Place { heap, offset: offset as usize, owns_heap: false },
            Memory::Own | Memory::Readback => {
                Place { heap: self.create_heap(size_of(desc)), offset: 0, owns_heap: true }
            }
        };
        assert!(place.offset + size_of(desc) as usize <= self.heaps[place.heap].len(), "{desc:?} overruns its heap");
        match desc {
            ResourceDesc::Texture(desc) => ResourceId::Texture(self.textures.insert((place, desc))),
            ResourceDesc::Buffer(_) => ResourceId::Buffer(self.buffers.insert(place)),
        }
    }

    pub fn destroy(&mut self, object: Object) {
        let heap = |place: Place| place.owns_heap.then_some(place.heap);
        let freed = match object {
            Object::Heap(id) => Some(id),
            Object::Resource(ResourceId::Texture(id)) => heap(self.textures.remove(id).expect("destroyed once").0),
            Object::Resource(ResourceId::Buffer(id)) => heap(self.buffers.remove(id).expect("destroyed once")),
            Object::Pipeline(_) => None,
        };
        if let Some(id) = freed {
            self.heaps.remove(id).expect("destroyed once");
        }
    }

    pub fn census(&self) -> Census {
        let bytes = self.heaps.values().map(|heap| heap.len() as u64).sum();
        Census::new(self.heaps.len() + self.textures.len() + self.buffers.len(), bytes)
    }

    /// The view's first mip level.
    pub fn level(&self, view: View) -> Level {
        self.level_of(view.texture, view.range, view.range.mip)
    }

    pub fn level_of(&self, texture: TextureId, range: Subresources, mip: u8) -> Level {
        let (Place { heap, offset, .. }, desc) = self.textures[texture];
        let larger = Subresources { mips: mip, ..desc.whole() };
        let earlier = Subresources { mip, mips: 1, layer: 0, layers: range.layer };
        let start = offset + (desc.packed_bytes(larger) + desc.packed_bytes(earlier)) as usize;
        let [width, height, depth] = desc.extent(mip);
        Level { heap, start, desc, size: [width, height, depth * u32::from(range.layers)] }
    }

    pub fn texels(&mut self, level: Level) -> &mut [u8] {
        &mut self.heaps[level.heap][level.span([0; 3], level.size.iter().product())]
    }

    pub fn buffer(&mut self, buffer: BufferId, bytes: Range<u64>) -> &mut [u8] {
        let Place { heap, offset, .. } = self.buffers[buffer];
        &mut self.heaps[heap][offset + bytes.start as usize..offset + bytes.end as usize]
    }

    pub fn slice(&mut self, slice: Slice) -> &mut [u8] {
        self.buffer(slice.buffer, slice.offset..slice.offset + slice.bytes)
    }

    pub fn words(&mut self, slice: Slice) -> Vec<u32> {
        self.slice(slice).as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect()
    }

    /// Reads the first sample. All of a texel's are equal, since only whole texels are drawn.
    pub fn load(&self, level: Level, at: [u32; 3]) -> Texel {
        let format = level.desc.format;
        decode(format, &self.heaps[level.heap][level.span(at, 1)][..format.texel_bytes() as usize])
    }

    pub fn store(&mut self, level: Level, at: [u32; 3], texel: Texel) {
        let format = level.desc.format;
        let samples = self.heaps[level.heap][level.span(at, 1)].chunks_mut(format.texel_bytes() as usize);
        samples.for_each(|sample| encode(format, texel, sample));
    }

    /// Fills an area of every layer, or all of them, with garbage.
    pub fn spoil(&mut self, level: Level, area: Option<Rect>) {
        let area = area.unwrap_or(Rect::new(0, 0, level.size[0], level.size[1]));
        for [_, row, z] in positions([1, area.height, level.size[2]]) {
            self.garbage.fill(&mut self.heaps[level.heap][level.span([area.x, area.y + row, z], area.width)]);
        }
    }
}
