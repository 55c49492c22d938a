//! Runs the `framewright` command as a user would.

mod apply;
mod bench;
mod failures;
mod inspect;
mod nodes;
mod pictures;
mod scripts;
mod support;
mod video;
mod view;
