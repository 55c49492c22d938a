//! What stands in for `scripts.rs` without the feature `ogre`: each location is a folder, and none has a compositor.

use std::path::PathBuf;

use framewright::{Diagnostic, Effect, Error, Result};

use crate::Watch;

pub(super) struct Scripts {
    folders: Vec<PathBuf>,
}

impl Scripts {
    pub fn load(folders: Vec<PathBuf>, _: &Watch) -> Result<Self> {
        Ok(Self { folders })
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub fn compositors(&self) -> Vec<&str> {
        Vec::new()
    }

    pub fn instantiate(&self, _name: &str, _: &Watch) -> Option<Result<Box<dyn Effect>>> {
        None
    }

    pub fn shader_files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    pub fn skipped_locations(&self) -> Vec<Diagnostic> {
        Vec::new()
    }

    pub fn with_causes(&self, error: Error) -> Error {
        error.note("Ogre's compositors take the cargo feature \"ogre\"")
    }
}
