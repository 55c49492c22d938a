//! Files as users have them.

#[cfg(feature = "pictures")]
mod pictures;
