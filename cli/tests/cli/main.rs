//! Runs the `framewright` command as a user would.

mod apply;
mod bench;
mod failures;
mod inspect;
mod nodes;
#[cfg(unix)]
mod outputs;
mod pictures;
mod scripts;
mod support;
mod video;
mod view;
