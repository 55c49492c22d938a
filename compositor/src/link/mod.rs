//! Resolves a definition's names, compiles its shaders and loads its textures.

mod material;
mod mesh;
pub(crate) mod nodes;
mod programs;
mod technique;
mod textures;
mod uniforms;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use framewright_shader::Compiler;
pub(crate) use material::{LinkedPass, Purpose, Variant, quad_context};
pub(crate) use mesh::layouts_for;
pub(crate) use programs::FAR_CORNERS;
use rustc_hash::FxHashMap;
pub(crate) use technique::{Action, Draw, Home, Input, LinkedTarget, LinkedTechnique, TextureLink};
pub(crate) use textures::Held;
pub(crate) use uniforms::{place_of_row_major, set_from, set_rows};

use crate::Library;
use crate::problem::{Name, Problem, Result};

/// A material's name, the scheme, and what it is drawn on.
type MaterialKey = (Arc<str>, Option<Arc<str>>, Purpose);
pub(crate) type LinkedMaterial = Arc<[Arc<LinkedPass>]>;

/// What linking has made, for all instances to share.
#[derive(Default)]
pub(crate) struct Cache {
    compiler: Option<Compiler>,
    files: FxHashMap<textures::FileKey, Result<framewright::PersistentTexture>>,
    materials: FxHashMap<MaterialKey, (Result<LinkedMaterial>, Vec<Problem>)>,
    picture_pass: Option<Arc<LinkedPass>>,
    pub files_read: BTreeSet<PathBuf>,
}

impl Cache {
    /// Forgets what depends on definitions, and keeps what depends only on files.
    pub fn unlink(&mut self) {
        self.materials.clear();
    }

    /// With more folders, a name may find another file.
    pub fn forget_files(&mut self) {
        *self = Self { files_read: std::mem::take(&mut self.files_read), ..Self::default() };
    }
}

pub(crate) struct Linker<'a> {
    library: &'a Library,
    cache: std::sync::MutexGuard<'a, Cache>,
    /// All that was met, fatal or not. A step that fails also returns its first fatal one.
    pub problems: Vec<Problem>,
    /// What [`Purpose::Mesh`] stands for.
    mesh: Option<crate::MeshSetup<'a>>,
}

impl<'a> Linker<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library, cache: library.cache(), problems: Vec::new(), mesh: None }
    }

    /// Notes a failure, so that the steps after it can still be tried.
    fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        step(self).inspect_err(|problem| self.problems.push(problem.clone()))
    }

    /// Tries every item, even after one has failed.
    fn each<I, T>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut step: impl FnMut(&mut Self, I) -> Result<T>,
    ) -> Result<Vec<T>> {
        let outcomes: Vec<_> = items.into_iter().map(|item| self.attempt(|this| step(this, item))).collect();
        outcomes.into_iter().collect()
    }
}

/// The places of the techniques that may serve `scheme`, best first.
pub(crate) fn candidates<'a>(
    schemes: impl Iterator<Item = Option<&'a Name>> + Clone,
    scheme: Option<&str>,
) -> Vec<usize> {
    let with = |wanted: Option<&str>| {
        schemes
            .clone()
            .enumerate()
            .filter(|(_, found)| found.map(Name::as_str) == wanted)
            .map(|(index, _)| index)
            .collect::<Vec<_>>()
    };
    [scheme.map_or_else(Vec::new, |_| with(scheme)), with(None)].concat()
}
