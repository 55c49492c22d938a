//! The most that scripts may hold. What is past one of these is refused.

/// Bytes in one script.
pub const MOST_SCRIPT_BYTES: usize = 4 << 20;
/// Blocks within blocks, parents of parents, and variables within variables.
pub const MOST_NESTING: usize = 32;
/// Imports within imports.
pub const MOST_IMPORT_DEPTH: usize = 32;
/// Words that inheritance and variables add to one script.
pub const MOST_EXPANDED_WORDS: usize = 2_000_000;
/// Blocks directly within one block, and textures in one technique.
pub const MOST_CHILDREN: usize = 1024;
/// Problems that are reported for one definition, or for a script outside its definitions.
pub const MOST_PROBLEMS: usize = 100;
/// Bytes in one decoded texture file.
pub const MOST_TEXTURE_BYTES: u64 = 1 << 30;
