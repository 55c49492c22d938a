//! A catalogue's Ogre scripts. `no_scripts.rs` stands in for this file without the feature `ogre`.

use std::path::{Path, PathBuf};

use framewright::{Diagnostic, Effect, Error, ErrorKind, Result, Severity};
use framewright_compositor::Library;

use crate::Watch;

pub(super) struct Scripts {
    pub library: Library,
    locations: Vec<PathBuf>,
}

impl Scripts {
    pub fn load(locations: Vec<PathBuf>, watch: &Watch) -> Result<Self> {
        let mut library = Library::new();
        library.add_sample_logics().load(&locations)?;
        watch.library(&library);
        Ok(Self { library, locations })
    }

    /// The locations' folders, with those that a `resources.cfg` lists.
    pub fn folders(&self) -> &[PathBuf] {
        self.library.folders()
    }

    pub fn compositors(&self) -> Vec<&str> {
        self.library.compositors()
    }

    /// `None` if no compositor has this name.
    pub fn instantiate(&self, name: &str, watch: &Watch) -> Option<Result<Box<dyn Effect>>> {
        self.library.compositor(name)?;
        let instance = self.library.instantiate(name);
        watch.library(&self.library);
        Some(instance.map(Into::into).map_err(|error| self.with_causes(error)))
    }

    pub fn shader_files(&self) -> Vec<PathBuf> {
        self.library.shader_files()
    }

    pub fn skipped_locations(&self) -> Vec<Diagnostic> {
        let is_location = |file: &str| self.locations.iter().any(|location| location == Path::new(file));
        let is_in_config = |problem: &Diagnostic| problem.position().is_some_and(|at| is_location(&at.file));
        self.library.load_problems().filter(is_in_config).collect()
    }

    /// A name may be unknown because the script that defines it is broken.
    pub fn with_causes(&self, error: Error) -> Error {
        const MAX_CAUSES: usize = 3;
        if error.kind() != ErrorKind::UnknownName {
            return error;
        }
        let causes = self.library.load_problems().filter(|problem| problem.severity() == Severity::Error);
        causes.take(MAX_CAUSES).fold(error, |error, cause| error.note(format!("this may be why: {cause}")))
    }
}
