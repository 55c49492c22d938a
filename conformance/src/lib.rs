//! One test suite for any Framewright back end.

pub mod random;
