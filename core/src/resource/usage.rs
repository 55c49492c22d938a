//! What a resource is made for.

bitflags::bitflags! {
    /// What a resource must be created for. It is inferred for transient resources.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Usage: u64 {
        /// Sampled by shaders.
        const SAMPLED = 1;
        /// A storage image or buffer.
        const STORAGE = 1 << 1;
        /// A colour or depth attachment.
        const ATTACHMENT = 1 << 2;
        /// Read by copies, blits and read-backs.
        const COPY_SOURCE = 1 << 3;
        /// Written by copies, blits and uploads.
        const COPY_DESTINATION = 1 << 4;
        /// A vertex buffer.
        const VERTEX = 1 << 5;
        /// An index buffer.
        const INDEX = 1 << 6;
        /// Holds the arguments of draws and dispatches.
        const INDIRECT = 1 << 7;
        /// A uniform buffer.
        const UNIFORM = 1 << 8;
        /// A buffer whose device address is taken. The graph's own have it wherever the device has addresses.
        const ADDRESS = 1 << 9;
        /// Holds acceleration structures.
        const STRUCTURE = 1 << 10;
        /// Holds the geometry or the instances that an acceleration structure is built from.
        const BUILD_INPUT = 1 << 11;
        /// Scratch space for building acceleration structures.
        const BUILD_SCRATCH = 1 << 12;
        /// Holds shader binding tables.
        const BINDING_TABLE = 1 << 13;
        /// Holds the conditions of conditional rendering.
        const CONDITION = 1 << 14;
        /// A shading-rate image.
        const SHADING_RATE = 1 << 15;
        /// A texture that is [seen in another format](crate::Texture::view_as).
        const VIEWS = 1 << 16;
    }
}

impl Usage {
    /// What a texture has by default, as far as its format allows.
    pub const TEXTURE: Self = Self::SAMPLED.union(Self::STORAGE).union(Self::ATTACHMENT).union(Self::COPY);
    /// What a buffer has by default.
    pub const BUFFER: Self = Self::STORAGE
        .union(Self::COPY)
        .union(Self::VERTEX)
        .union(Self::INDEX)
        .union(Self::INDIRECT)
        .union(Self::UNIFORM);
    /// Both sides of a copy.
    pub const COPY: Self = Self::COPY_SOURCE.union(Self::COPY_DESTINATION);
    /// The usages of a texture that depend on its format.
    pub(crate) const BY_FORMAT: Self = Self::TEXTURE.union(Self::SHADING_RATE);

    /// Flags of the GPU API's own, which a back end passes on as they are. Each back end has a typed way to make them.
    pub const fn native(bits: u32) -> Self {
        Self::from_bits_retain((bits as u64) << u32::BITS)
    }

    /// Those of its flags that came from [`native`](Self::native).
    pub const fn native_bits(self) -> u32 {
        (self.bits() >> u32::BITS) as u32
    }
}
