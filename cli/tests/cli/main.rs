//! Runs the `framewright` command as a user would.

mod apply;
mod bench;
mod failures;
mod inspect;
mod pictures;
mod support;
mod view;
