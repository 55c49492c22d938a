//! The most that scripts may hold. What is past one of these is refused.

/// Bytes in one script.
pub(crate) const MOST_SCRIPT_BYTES: usize = 4 << 20;
/// Blocks within blocks, parents of parents, and variables within variables.
pub(crate) const MOST_NESTING: usize = 32;
/// Imports within imports.
pub(crate) const MOST_IMPORT_DEPTH: usize = 32;
/// Words that inheritance, variables, shared parameters and animations add to one script.
pub(crate) const MOST_EXPANDED_WORDS: usize = 2_000_000;
/// Blocks directly within one block, and textures in one technique.
pub(crate) const MOST_CHILDREN: usize = 1024;
/// Problems that are reported for one definition, or for a script outside its definitions.
pub(crate) const MOST_PROBLEMS: usize = 100;
/// Texture units in one pass of a material.
pub(crate) const MOST_UNITS: usize = 64;
/// Quads and dispatches in all the techniques of one compositor, with each pass of their materials and each repeat.
pub(crate) const MOST_DRAWS: u64 = 65_536;

/// Times that one pass is drawn in a row.
pub(crate) const MOST_ITERATIONS: u32 = 1024;
