//! The most that a file may hold. What is past a limit is refused before memory is set aside for it.

/// Bytes in one decoded texture, with all its faces.
pub const MAX_TEXTURE_BYTES: u64 = 1 << 30;
