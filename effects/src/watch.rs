//! What a build says about its files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use framewright::Result;
use framewright_shader::Compiler;

use crate::Effects;

/// Collects the files that something is built from, also if the build fails, and whether or not they exist yet.
/// A `Reloader` gives one to each build, and watches those files from then on. Clones share one list.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    paths: Arc<Mutex<BTreeSet<PathBuf>>>,
    compiler: Compiler,
}

impl Watch {
    /// Watches a file, or the scripts, shaders and pictures directly in a folder, and gives `path` back.
    pub fn path<P: AsRef<Path>>(&self, path: P) -> P {
        self.lock().insert(path.as_ref().to_owned());
        path
    }

    /// A compiler whose includes are watched, wherever they lie. So are those of all that is made from it.
    pub fn compiler(&self) -> Compiler {
        self.compiler.clone()
    }

    /// Effects that use [that compiler](Self::compiler).
    pub fn effects(&self) -> Result<Effects> {
        Effects::with_compiler(self.compiler())
    }

    /// Watches a library's folders, and each script, shader, include and texture that it has read so far.
    /// Call it after instantiating, and before looking at whether that worked.
    #[cfg(feature = "ogre")]
    pub fn library(&self, library: &framewright_compositor::Library) {
        let mut paths = self.lock();
        paths.extend(library.folders().iter().cloned());
        paths.extend(library.files());
    }

    /// The files and folders so far, for an engine that has a watcher of its own.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths = self.lock().clone();
        paths.extend(self.compiler.files());
        paths.into_iter().collect()
    }

    fn lock(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.paths.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
