//! The most that one frame may hold. A frame past one of these is refused with [`ErrorKind::Limit`](crate::ErrorKind).

/// Passes.
pub const MAX_PASSES: usize = 200_000;
/// Textures and buffers.
pub const MAX_RESOURCES: usize = 200_000;
/// Mip levels times layers, summed over all resources.
pub const MAX_SUBRESOURCES: usize = 4_000_000;
/// Mip levels times layers, summed over each use of a resource by a pass. Planning takes time in proportion to it.
pub const MAX_SUBRESOURCE_USES: usize = 16_000_000;
/// Effects in one chain.
pub const MAX_EFFECTS: usize = 256;
