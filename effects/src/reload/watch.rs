//! What a build says about its files.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use framewright::Result;
use framewright_compositor::Library;
use framewright_shader::Compiler;

use crate::Effects;

/// Collects the files of one build of a [`Reloader`](super::Reloader). Each stays watched from then on, also if the
/// build fails, and whether or not it exists yet. The default one serves a build that is never repeated.
#[derive(Default)]
pub struct Watch {
    paths: RefCell<Vec<PathBuf>>,
    compiler: Compiler,
}

impl Watch {
    /// Watches a file, or the scripts, shaders and pictures directly in a folder, and gives `path` back.
    pub fn path<P: AsRef<Path>>(&self, path: P) -> P {
        self.paths.borrow_mut().push(path.as_ref().to_owned());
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
    pub fn library(&self, library: &Library) {
        self.paths.borrow_mut().extend(library.folders().iter().cloned().chain(library.files()));
    }

    pub(super) fn into_paths(self) -> impl Iterator<Item = PathBuf> {
        self.paths.into_inner().into_iter().chain(self.compiler.files())
    }
}
