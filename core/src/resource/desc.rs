//! Descriptions of textures and their parts.

use super::Format;

/// How a texture's texels are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// One 2D picture.
    Flat,
    /// Layers of 2D pictures.
    Array,
    /// Six square layers: +x, -x, +y, -y, +z, -z.
    Cube,
    /// A 3D texture. Its slices are one layer.
    Volume,
    /// Cubes, each in six layers.
    CubeArray,
}

/// A texture's size and format. Each method returns a changed copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(C)]
pub struct TextureDesc {
    /// Texels across.
    pub width: u32,
    /// Texels down.
    pub height: u32,
    /// A volume's slices; otherwise 1.
    pub depth: u32,
    /// An array's layers, 6 for each cube; otherwise 1.
    pub layers: u32,
    /// Mip levels.
    pub mips: u8,
    /// Samples in a texel.
    pub samples: u8,
    /// How texels are stored.
    pub format: Format,
    /// How texels are arranged.
    pub shape: Shape,
    /// Zeros, unless the size is dynamic.
    pub(crate) most: [u16; 2],
}

impl TextureDesc {
    /// One 2D picture with one mip level and one sample.
    pub const fn new(width: u32, height: u32, format: Format) -> Self {
        Self { width, height, depth: 1, layers: 1, mips: 1, samples: 1, format, shape: Shape::Flat, most: [0; 2] }
    }

    /// In another format.
    #[must_use]
    pub const fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// At another size, which is fixed.
    #[must_use]
    pub const fn sized(self, width: u32, height: u32) -> Self {
        Self { width, height, most: [0; 2], ..self }
    }

    /// With a dynamic size: one that may change in every frame, up to this. Shaders and passes see the present size.
    ///
    /// On Vulkan a transient or a history then has room for the most, so a new size needs no new memory or plan.
    #[must_use]
    pub fn up_to(self, width: u32, height: u32) -> Self {
        Self { most: [width, height].map(|side| side.clamp(1, u16::MAX.into()) as u16), ..self }
    }

    /// The greatest width and height, if the size is dynamic.
    #[inline]
    pub fn most(&self) -> Option<[u32; 2]> {
        (self.most != [0; 2]).then(|| self.most.map(u32::from))
    }

    /// With a function applied to its width and height, and to the most that a dynamic size may be.
    #[must_use]
    #[inline]
    pub fn resized(self, change: impl Fn(u32) -> u32) -> Self {
        let resized = self.sized(change(self.width), change(self.height));
        self.most().map_or(resized, |[width, height]| resized.up_to(change(width), change(height)))
    }

    /// With width and height multiplied and truncated, to at least 1.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        self.resized(|length| ((length as f32 * factor) as u32).max(1))
    }

    /// One plain picture of this size, dynamic or fixed, in `format`.
    #[must_use]
    pub const fn flat(self, format: Format) -> Self {
        Self { most: self.most, ..Self::new(self.width, self.height, format) }
    }

    /// Its fields in their order in memory, so that three comparisons do for all.
    #[inline(always)]
    pub(crate) fn packed(&self) -> (u64, u64, u64) {
        let Self { width, height, depth, layers, mips, samples, format, shape, most } = *self;
        let join = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let kind = u32::from_le_bytes([mips, samples, format as u8, shape as u8]);
        (join(width, height), join(depth, layers), join(kind, u32::from(most[0]) | u32::from(most[1]) << 16))
    }

    /// The same at the most that its size may be.
    pub(crate) fn at_most(self) -> Self {
        self.most().map_or(self, |[width, height]| Self { width, height, ..self })
    }

    /// The same with its present size for good.
    pub(crate) const fn fixed(self) -> Self {
        self.sized(self.width, self.height)
    }

    /// With `mips` levels, or as many as its present size allows if that is fewer.
    #[must_use]
    pub fn mips(self, mips: u8) -> Self {
        Self { mips: mips.min(self.max_mips()), ..self }
    }

    /// With every mip level of its present size, down to one texel.
    #[must_use]
    pub fn all_mips(self) -> Self {
        self.mips(u8::MAX)
    }

    /// With `samples` samples in a texel.
    #[must_use]
    pub const fn samples(self, samples: u8) -> Self {
        Self { samples, ..self }
    }

    /// As an array.
    #[must_use]
    pub const fn array(self, layers: u32) -> Self {
        Self { shape: Shape::Array, layers, depth: 1, ..self }
    }

    /// As a cube map.
    #[must_use]
    pub const fn cube(self) -> Self {
        Self { shape: Shape::Cube, layers: 6, depth: 1, ..self }
    }

    /// As an array of cube maps.
    #[must_use]
    pub const fn cube_array(self, cubes: u32) -> Self {
        Self { shape: Shape::CubeArray, layers: cubes.saturating_mul(6), depth: 1, ..self }
    }

    /// As a 3D texture.
    #[must_use]
    pub const fn volume(self, depth: u32) -> Self {
        Self { shape: Shape::Volume, layers: 1, depth, ..self }
    }

    /// Width, height and depth of a mip level.
    #[inline]
    pub fn extent(&self, mip: u8) -> [u32; 3] {
        let shrink = |length: u32| length.checked_shr(mip.into()).unwrap_or(0).max(length.min(1));
        [shrink(self.width), shrink(self.height), shrink(self.depth)]
    }

    /// Whether it has no texels, like a minimised window. Passes that use it are skipped.
    pub const fn is_empty(&self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// All its mip levels and layers.
    pub fn whole(&self) -> Subresources {
        Subresources { mip: 0, mips: self.mips, layer: 0, layers: self.layers.try_into().unwrap_or(u16::MAX) }
    }

    /// The size of one sample of every texel of `range`, tightly packed. Compressed rows and columns are whole blocks.
    pub fn packed_bytes(&self, range: Subresources) -> u64 {
        let [block_width, block_height] = self.format.block_size();
        let blocks_in = |mip| {
            let [width, height, depth] = self.extent(mip);
            let area = u64::from(width.div_ceil(block_width)) * u64::from(height.div_ceil(block_height));
            area.saturating_mul(depth.into())
        };
        let blocks = range.mip_levels().map(blocks_in).fold(0, u64::saturating_add);
        blocks.saturating_mul(u64::from(range.layers) * u64::from(self.format.texel_bytes()))
    }

    pub(crate) fn max_mips(&self) -> u8 {
        self.width.max(self.height).max(self.depth).max(1).ilog2() as u8 + 1
    }
}

/// A block of a texture's mip levels and layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Subresources {
    /// The first mip level.
    pub mip: u8,
    /// How many mip levels.
    pub mips: u8,
    /// The first layer or cube face.
    pub layer: u16,
    /// How many layers.
    pub layers: u16,
}

impl Subresources {
    /// The first layer of the first mip level. A buffer counts as this.
    pub const FIRST: Self = Self { mip: 0, mips: 1, layer: 0, layers: 1 };

    /// Its fields in their order in memory, so that one comparison does for all four.
    #[inline(always)]
    pub(crate) fn packed(self) -> u64 {
        u64::from(self.mip) | u64::from(self.mips) << 8 | u64::from(self.layer) << 16 | u64::from(self.layers) << 32
    }

    /// Its mip levels.
    pub fn mip_levels(self) -> std::ops::Range<u8> {
        self.mip..self.mip.saturating_add(self.mips)
    }

    /// Its layers.
    pub fn layer_indices(self) -> std::ops::Range<u16> {
        self.layer..self.layer.saturating_add(self.layers)
    }

    /// Whether `other` is a part of it, and not an empty one.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        let within = |start: u16, count: u16, outer_start: u16, outer_count: u16| {
            count > 0 && start >= outer_start && u32::from(start - outer_start) + u32::from(count) <= outer_count.into()
        };
        within(other.mip.into(), other.mips.into(), self.mip.into(), self.mips.into())
            && within(other.layer, other.layers, self.layer, self.layers)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        ranges_overlap(self.mip_levels(), other.mip_levels())
            && ranges_overlap(self.layer_indices(), other.layer_indices())
    }

    pub(crate) fn is_single(self) -> bool {
        self.mips == 1 && self.layers == 1
    }
}

/// A rectangle of texels, measured from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The left column.
    pub x: u32,
    /// The top row.
    pub y: u32,
    /// Texels across.
    pub width: u32,
    /// Texels down.
    pub height: u32,
}

impl Rect {
    /// A rectangle from its top left corner and size.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// Whether `other` lies inside it.
    pub fn contains(self, other: Self) -> bool {
        let end = |start: u32, length: u32| u64::from(start) + u64::from(length);
        other.x >= self.x
            && other.y >= self.y
            && end(other.x, other.width) <= end(self.x, self.width)
            && end(other.y, other.height) <= end(self.y, self.height)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        let columns = |rect: Self| rect.x..rect.x.saturating_add(rect.width);
        let rows = |rect: Self| rect.y..rect.y.saturating_add(rect.height);
        ranges_overlap(columns(self), columns(other)) && ranges_overlap(rows(self), rows(other))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }
}

fn ranges_overlap<T: Ord>(a: std::ops::Range<T>, b: std::ops::Range<T>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// Which way up a picture is stored, and which clip space goes with that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Convention {
    /// Row 0, uv (0, 0) and clip y = -1 are the top. Clip depth runs from 0 to 1.
    #[default]
    TopDown,
    /// As in plain OpenGL: row 0 and clip y = -1 are the bottom. Native GL code gets clip depth from -1 to 1.
    BottomUp,
}
