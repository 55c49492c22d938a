//! Textures and buffers: how they are described, named and used.

mod access;
mod clear;
mod desc;
mod format;
mod handle;
mod persistent;
mod sampler;
mod stages;
mod state;
mod usage;

pub use access::Access;
pub use clear::ClearColor;
pub use desc::{Convention, Rect, Shape, Subresources, TextureDesc};
pub use format::{Encoding, Format};
pub use handle::{Buffer, Handle, Texture};
pub(crate) use handle::{FrameTag, Reference, ResourceIndex, Version, foreign_handle};
pub(crate) use persistent::{ClearRequest, Identity, IdentityKey, Watch, shared_history};
pub use persistent::{History, PersistentBuffer, PersistentTexture};
pub use sampler::{Address, Channels, Compare, Filter, Sampler};
pub use stages::Stages;
pub use state::{Layout, Queue, State};
pub use usage::Usage;
