//! Textures and buffers: how they are described, named and used.

mod access;
mod desc;
mod format;
mod handle;
mod persistent;
mod sampler;
mod stages;

pub use access::{Access, Layout, Queue, State, Usage};
pub use desc::{Convention, Rect, Shape, Subresources, TextureDesc};
pub use format::{Encoding, Format};
pub use handle::{Buffer, Handle, Texture};
pub(crate) use handle::{FrameTag, Reference, ResourceIndex, Version, foreign_handle};
pub use persistent::{History, PersistentBuffer, PersistentTexture};
pub(crate) use persistent::{Identity, IdentityKey, Watch};
pub use sampler::{Address, Channels, Compare, Filter, Sampler};
pub use stages::Stages;
