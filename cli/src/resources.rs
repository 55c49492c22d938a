//! What the words after `-e` can name.

use std::any::Any;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use framewright::{Chain, Effect, Error, ErrorKind, Stages};
use framewright_assets::has_extension;
use framewright_compositor::{Instance, Library, Severity};
use framewright_effects::{Effects, Watch};
use framewright_shader::Compiler;
use framewright_shader::nodes::Composer;

use crate::arguments::Folders;
use crate::console;

/// The built-in effects, and the files in the `-r` folders.
pub struct Resources {
    pub effects: Effects,
    pub library: Library,
    pub composer: Composer,
    /// Each `.frag` file's name and path, in the order of the folders. No name comes twice.
    shaders: Vec<(String, PathBuf)>,
}

impl Resources {
    pub fn new(folders: &Folders) -> Result<Self> {
        Self::watched(folders, &Watch::default())
    }

    pub fn watched(Folders { folders }: &Folders, watch: &Watch) -> Result<Self> {
        let library = load_library(folders.iter().map(|folder| watch.path(folder)))?;
        // These come from a resources.cfg, and say which of its locations are left out.
        let is_in_config = |file: &str| folders.iter().any(|path| path == Path::new(file));
        let skipped =
            library.load_problems().filter(|problem| problem.position().is_some_and(|at| is_in_config(&at.file)));
        skipped.for_each(|problem| console::tell("warning", problem));
        let folders = library.folders();
        let mut shaders: Vec<(String, PathBuf)> = Vec::new();
        for folder in folders {
            let paths = shaders_in(folder).with_context(|| format!("cannot read folder \"{}\"", folder.display()))?;
            for path in paths {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                if shaders.iter().all(|(known, _)| *known != name) {
                    shaders.push((name, path));
                }
            }
        }
        let compiler = folders.iter().fold(watch.compiler(), Compiler::include_dir);
        let composer = folders.iter().try_fold(Composer::with_compiler(watch.compiler()), Composer::folder)?;
        Ok(Self { effects: Effects::with_compiler(compiler)?, library, composer, shaders })
    }

    /// The words that name a built-in effect, a compositor or a file in the folders.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let built_ins = self.effects.built_ins().iter().map(|built_in| built_in.name);
        built_ins.chain(self.library.compositors()).chain(self.shaders.iter().map(|(name, _)| name.as_str()))
    }

    /// The one place where a word becomes an effect.
    pub fn effect(&self, word: &str) -> Result<Box<dyn Effect>> {
        let path = Path::new(word);
        // A user's compositor comes first, so that a new built-in effect never changes what a command does.
        if self.library.compositor(word).is_some() {
            Ok(self.library.instantiate(word).map_err(|error| self.explained(&error))?.into())
        } else if self.effects.built_ins().iter().any(|built_in| built_in.name == word) {
            Ok(self.effects.create(word)?)
        } else if has_extension(path, "frag") {
            let effect = self.effects.load(self.shader_path(word).filter(|_| !path.exists()).unwrap_or(path))?;
            effect.warnings().iter().for_each(|warning| console::tell("warning", warning));
            Ok(effect.into())
        } else if word.contains(['<', '>']) || self.is_skeleton(word) {
            Ok(self.effects.compose(&self.composer, word)?.into())
        } else if has_extension(path, "cube") {
            bail!("\"{word}\" is a table and no effect: write -e lut --texture lut={word}")
        } else if path.is_file() && path.extension().is_some() {
            bail!("\"{word}\" is no effect: a shader's name must end in .frag")
        } else {
            let stems = self.shaders.iter().filter_map(|(_, path)| path.file_stem()?.to_str());
            let names = self.names().chain(stems.filter(|stem| self.is_skeleton(stem)));
            Err(self.explained(&Error::unknown_name("effect", word, names)))
        }
    }

    /// A plain shader goes by its file's name, and only one with sections by its stem.
    fn is_skeleton(&self, word: &str) -> bool {
        self.composer.source_for(Stages::FRAGMENT, word).is_ok_and(|source| source.text().contains("///{{"))
    }

    /// A name may be unknown because its script is broken.
    fn explained(&self, error: &Error) -> anyhow::Error {
        const MAX_CAUSES: usize = 3;
        let causes = self.library.load_problems().filter(|problem| problem.severity() == Severity::Error);
        let causes = causes.take(if error.kind() == ErrorKind::UnknownName { MAX_CAUSES } else { 0 });
        anyhow!(causes.fold(error.to_string(), |text, cause| format!("{text}\nnote: {cause}")))
    }

    /// Where the folders have the `.frag` file `name`.
    pub fn shader_path(&self, name: &str) -> Option<&Path> {
        self.shaders.iter().find(|(known, _)| known == name).map(|(_, path)| path.as_path())
    }
}

/// The scripts at `locations`, with the logics of Ogre's sample.
pub fn load_library(locations: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Library> {
    let mut library = Library::new();
    library.add_sample_logics().load(locations)?;
    Ok(library)
}

/// Tells, once each, what was noticed in the chain's compositors.
pub fn warn_of_problems(chain: &Chain) {
    let instances = chain.effects().filter_map(|(_, effect)| (effect as &dyn Any).downcast_ref::<Instance>());
    let mut told = HashSet::new();
    for problem in instances.flat_map(Instance::problems).filter(|problem| told.insert(problem.to_string())) {
        console::tell("warning", problem);
    }
}

fn shaders_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| has_extension(path, "frag"));
    paths.sort();
    Ok(paths)
}
