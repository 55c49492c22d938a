//! One test suite for any Framewright back end.
