//! Files as users have them.

mod folders;
#[cfg(feature = "pictures")]
mod pictures;
mod text;
