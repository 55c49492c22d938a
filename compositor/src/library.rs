//! Definitions, by name.

use std::collections::hash_map;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use framewright::{Error, PersistentTexture};
use rustc_hash::FxHashMap;

use crate::folders::{Folders, Location, identity, read_config, read_text, script_rank, tidy};
use crate::hooks::{CustomPass, Listener};
use crate::instance::Instance;
use crate::link::Cache;
use crate::model::{Compositor, Material, ProgramDef};
use crate::problem::{Name, Place, Problem, Result, Severity};
use crate::script::{Object, Reader, note};
use crate::translate::{self, Definition};

/// A definition, with what was wrong in its script.
pub(crate) struct Entry<T> {
    pub value: T,
    pub problems: Vec<Problem>,
}

impl<T> Entry<T> {
    pub fn usable(&self) -> Result<&T> {
        self.problems.iter().find(|problem| problem.is_fatal()).cloned().map_or(Ok(&self.value), Err)
    }
}

/// The entries, and how many names have been compared to make suggestions.
pub(crate) struct Table<T>(pub FxHashMap<Arc<str>, Entry<T>>, AtomicUsize);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(FxHashMap::default(), AtomicUsize::new(0))
    }
}

impl<T> Table<T> {
    pub fn get(&self, name: &Name, what: &str) -> Result<&Entry<T>> {
        self.0.get(&name.text).ok_or_else(|| self.unknown(name, what))
    }

    /// Suggestions stop in the end, or a large script of unknown names would take quadratic time.
    pub fn unknown(&self, name: &Name, what: &str) -> Problem {
        const MOST_COMPARED: usize = 200_000;
        let suggests = self.1.fetch_add(self.0.len(), Ordering::Relaxed) < MOST_COMPARED;
        name.unknown(Severity::Absent, what, self.names().take_while(|_| suggests))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|name| &**name)
    }

    /// In scripts, the first definition of a name counts.
    fn load(&mut self, name: Name, value: T, problems: Vec<Problem>, others: &mut Vec<Problem>) {
        match self.0.entry(name.text.clone()) {
            hash_map::Entry::Occupied(_) => {
                let message = format!("\"{name}\" is defined already, so this definition is passed over");
                [name.place.warning(message)].into_iter().chain(problems).for_each(|problem| note(others, problem));
            }
            hash_map::Entry::Vacant(place) => {
                place.insert(Entry { value, problems });
            }
        }
    }
}

/// Names a texture of global scope: its compositor, its name and an attachment.
type GlobalKey = (Arc<str>, Arc<str>, usize);
pub(crate) type Logic = Arc<dyn Fn() -> Box<dyn Listener> + Send + Sync>;
pub(crate) type CustomFactory = Arc<dyn Fn() -> Box<dyn CustomPass> + Send + Sync>;

/// Compositors, materials and programs, from scripts and from Rust, and the folders that their files are in.
///
/// Loading only reads scripts. Shaders are compiled and textures are loaded when an instance first needs them, and a
/// fault in a definition matters only then. The library is tied to no device.
#[derive(Default)]
pub struct Library {
    pub(crate) folders: Folders,
    pub(crate) compositors: Table<Compositor>,
    pub(crate) materials: Table<Material>,
    pub(crate) programs: Table<ProgramDef>,
    pub(crate) textures: FxHashMap<Arc<str>, PersistentTexture>,
    pub(crate) logics: FxHashMap<Arc<str>, Logic>,
    pub(crate) custom_passes: FxHashMap<Arc<str>, CustomFactory>,
    /// Each script and `resources.cfg` that was read, with the problems that belong to none of its definitions.
    pub(crate) scripts: Vec<(PathBuf, Vec<Problem>)>,
    shared: translate::Shared,
    cache: Mutex<Cache>,
    pub(crate) globals: Mutex<FxHashMap<GlobalKey, PersistentTexture>>,
}

impl Library {
    /// An empty library.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds folders, or the folders that a `resources.cfg` lists, and reads their `.program`, `.material`,
    /// `.compositor` and `.os` scripts. It does not look into sub-folders. Of two files or definitions with one name,
    /// the first counts. Scripts can import only from folders of this call and of earlier ones.
    ///
    /// It fails only if a location cannot be read. For what is wrong in the scripts, see [`check`](Self::check).
    pub fn load<P: AsRef<Path>>(&mut self, locations: impl IntoIterator<Item = P>) -> Result<(), Problem> {
        let mut scripts = Vec::new();
        for location in locations {
            let location = location.as_ref();
            if Location::of(location) == Some(Location::Script) {
                scripts.push(location.to_owned());
            } else if location.is_file() {
                let (folders, problems) = read_config(location)?;
                self.scripts.push((location.to_owned(), problems));
                folders.iter().try_for_each(|folder| self.folders.add(folder).map(|found| scripts.extend(found)))?;
            } else {
                scripts.extend(self.folders.add(location)?);
            }
        }
        // A script that is named by itself may be in one of the folders too.
        let mut seen = rustc_hash::FxHashSet::default();
        scripts.retain(|path| seen.insert(identity(path)));
        scripts.sort_by_key(|path| script_rank(path));
        self.read(scripts.into_iter().map(|path| (read_text(&path, &Place::default()), path)));
        Ok(())
    }

    /// Whether `path` is a folder, or is named as a script or a `resources.cfg` is.
    pub fn is_location(path: impl AsRef<Path>) -> bool {
        Location::of(path.as_ref()).is_some()
    }

    /// Reads one script from memory. Problems call it `name`.
    pub fn load_text(&mut self, name: &str, text: &str) {
        let limit = crate::limits::MOST_SCRIPT_BYTES;
        let too_large = || Place::default().error(format!("\"{name}\" is larger than the limit of {limit} bytes"));
        self.read([(Some(text).filter(|text| text.len() <= limit).map(tidy).ok_or_else(too_large), name.into())]);
    }

    fn read(&mut self, scripts: impl IntoIterator<Item = (Result<String>, PathBuf)>) {
        self.cache().forget_files();
        let folders = std::mem::take(&mut self.folders);
        let mut reader = Reader::new(&folders);
        let mut waiting = Vec::new();
        for (text, path) in scripts {
            let (objects, problems) =
                text.map_or_else(|problem| (Vec::new(), vec![problem]), |text| reader.read(&path, text));
            let script = self.scripts.len();
            self.scripts.push((path, problems));
            waiting.extend(objects.into_iter().map(|object| (script, object)));
        }
        self.cache().files_read.extend(reader.into_imports());
        waiting.sort_by_key(|(_, object)| !translate::is_shared(object));
        waiting.iter().for_each(|(script, object)| self.define(*script, object));
        self.folders = folders;
    }

    fn define(&mut self, script: usize, object: &Object) {
        let (definition, inline_programs, problems) = translate::translate(object, &mut self.shared);
        let others = &mut self.scripts[script].1;
        for program in inline_programs {
            // Each heir of the material defines it again.
            self.programs.0.entry(program.name.text.clone()).or_insert(Entry { value: program, problems: Vec::new() });
        }
        match definition {
            Definition::Compositor(value) => self.compositors.load(value.name.clone(), value, problems, others),
            Definition::Material(value) => self.materials.load(value.name.clone(), value, problems, others),
            Definition::Program(value) => self.programs.load(value.name.clone(), value, problems, others),
            Definition::Other => problems.into_iter().for_each(|problem| note(others, problem)),
        }
    }

    /// Adds a compositor, in place of any of its name. Instances that exist stay as they are.
    pub fn add_compositor(&mut self, compositor: Compositor) -> &mut Self {
        self.compositors.0.insert(compositor.name.text.clone(), Entry { value: compositor, problems: Vec::new() });
        self.changed()
    }

    /// Adds a material, in place of any of its name.
    pub fn add_material(&mut self, material: Material) -> &mut Self {
        self.materials.0.insert(material.name.text.clone(), Entry { value: material, problems: Vec::new() });
        self.changed()
    }

    /// Adds a program, in place of any of its name.
    pub fn add_program(&mut self, program: ProgramDef) -> &mut Self {
        self.programs.0.insert(program.name.text.clone(), Entry { value: program, problems: Vec::new() });
        self.changed()
    }

    /// Supplies the texture that materials call `name`, in place of any file.
    pub fn add_texture(&mut self, name: &str, texture: PersistentTexture) -> &mut Self {
        self.textures.insert(name.into(), texture);
        self.changed()
    }

    /// Registers a logic, which makes a listener for each instance of a technique that names it.
    pub fn add_logic<L: Listener + 'static>(
        &mut self,
        name: &str,
        make: impl Fn() -> L + Send + Sync + 'static,
    ) -> &mut Self {
        self.logics.insert(name.into(), Arc::new(move || Box::new(make())));
        self.changed()
    }

    /// Registers the code of `render_custom` passes. Each such pass of each instance gets a value of its own.
    pub fn add_custom_pass<P: CustomPass + 'static>(
        &mut self,
        name: &str,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> &mut Self {
        self.custom_passes.insert(name.into(), Arc::new(move || Box::new(make())));
        self.changed()
    }

    fn changed(&mut self) -> &mut Self {
        self.cache().unlink();
        self
    }

    pub(crate) fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The compositors' names, in alphabetical order.
    pub fn compositors(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.compositors.names().collect();
        names.sort_unstable();
        names
    }

    /// A compositor's definition.
    pub fn compositor(&self, name: &str) -> Option<&Compositor> {
        self.compositors.0.get(name).map(|entry| &entry.value)
    }

    /// A material's definition.
    pub fn material(&self, name: &str) -> Option<&Material> {
        self.materials.0.get(name).map(|entry| &entry.value)
    }

    /// What was wrong in the loaded files outside their definitions, such as a script that could not be read.
    pub fn load_problems(&self) -> impl Iterator<Item = &Problem> {
        self.scripts.iter().flat_map(|(_, problems)| problems)
    }

    /// The files that it has read or tried to read so far: scripts when they are loaded, and shaders, includes and
    /// textures when an instance first needs them. To take up a change in one, load a new library.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = self.cache().files_read.clone();
        files.extend(self.scripts.iter().map(|(path, _)| path.clone()));
        files.into_iter().collect()
    }

    /// The folders, in order.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders.paths
    }

    /// Makes an instance of a compositor, to [push](framewright::Chain::push) onto a chain.
    pub fn instantiate(&self, name: &str) -> Result<Instance, Error> {
        Ok(Instance::new(self, self.compositors.get(&name.into(), "compositor")?)?)
    }
}
