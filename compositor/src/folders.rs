//! The folders that scripts, shaders and textures are found in.

use std::path::{Path, PathBuf};
use std::{fs, io};

use framewright_shader::internal;
use rustc_hash::FxHashMap;

use crate::limits::MAX_SCRIPT_BYTES;
use crate::problem::{Name, Place, Problem, Result, ScriptFile, Severity};
use crate::problems::note;

/// In the order in which Ogre reads them.
const SCRIPT_EXTENSIONS: [&str; 4] = ["program", "material", "compositor", "os"];

/// Of several files with one name, that of the first folder counts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Folders {
    pub paths: Vec<PathBuf>,
    files: FxHashMap<String, PathBuf>,
    /// Scripts written on Windows spell names in any case.
    by_lowercase: FxHashMap<String, PathBuf>,
}

pub(crate) fn script_rank(path: &Path) -> Option<usize> {
    SCRIPT_EXTENSIONS
        .iter()
        .position(|known| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(known)))
}

/// What [`Library::load`](crate::Library::load) takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Location {
    Folder,
    Script,
    Config,
}

impl Location {
    pub fn of(path: &Path) -> Option<Self> {
        let is_config = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cfg"));
        match script_rank(path) {
            _ if path.is_dir() => Some(Self::Folder),
            Some(_) => Some(Self::Script),
            None => is_config.then_some(Self::Config),
        }
    }
}

/// The same for all paths of one file.
pub(crate) fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

pub(crate) fn unreadable(path: &Path, named_at: &Place, why: &io::Error) -> Problem {
    named_at.error(format!("cannot read \"{}\": {why}", path.display()))
}

pub(crate) fn read_text(path: &Path, named_at: &Place) -> Result<String> {
    internal::read_text(path, MAX_SCRIPT_BYTES).map_err(|error| unreadable(path, named_at, &error))
}

impl Folders {
    /// Adds a folder, and gives those of its scripts that no earlier folder hides.
    pub fn add(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let mut entries = entries
            .map_err(|error| Place::default().error(format!("cannot read folder \"{}\": {error}", folder.display())))?;
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        self.paths.push(folder.to_owned());
        let mut scripts = Vec::new();
        for entry in entries.iter().filter(|entry| !entry.file_type().is_ok_and(|kind| kind.is_dir())) {
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            // Editors and archivers leave hidden files that only look like scripts.
            if !self.files.contains_key(&name) && !name.starts_with('.') {
                self.by_lowercase.entry(name.to_lowercase()).or_insert_with(|| path.clone());
                scripts.extend(script_rank(&path).map(|_| path.clone()));
                self.files.insert(name, path);
            }
        }
        Ok(scripts)
    }

    /// `what` says what kind of file it is.
    pub fn find(&self, name: &Name, what: &str) -> Result<PathBuf> {
        let text = name.as_str().replace('\\', "/");
        let in_subfolder = || {
            self.paths
                .iter()
                .filter(|_| text.contains('/'))
                .map(|folder| folder.join(&text))
                .find(|path| path.is_file())
        };
        let found = self
            .files
            .get(&text)
            .or_else(|| self.by_lowercase.get(&text.to_lowercase()))
            .cloned()
            .or_else(in_subfolder);
        found.ok_or_else(|| {
            name.place.problem(Severity::Absent, format!("no resource folder holds the {what} \"{name}\""))
        })
    }

    /// Also looks beside `script`, which may have been loaded by itself.
    pub fn find_beside(&self, name: &Name, script: Option<&Path>, what: &str) -> Result<PathBuf> {
        let beside = || Some(script?.parent()?.join(name.as_str())).filter(|path| path.is_file());
        self.find(name, what).or_else(|problem| beside().ok_or(problem))
    }
}

/// The folders that a `resources.cfg` lists, and what is wrong with its other lines.
pub(crate) fn read_config(path: &Path) -> Result<(Vec<PathBuf>, Vec<Problem>)> {
    let file = ScriptFile::new(path, read_text(path, &Place::default())?);
    let (mut folders, mut problems, mut offset) = (Vec::new(), Vec::new(), 0);
    for line in file.text.split_inclusive('\n') {
        let (place, text) = (Place::new(&file, offset), line.trim());
        offset += line.len();
        if text.is_empty() || text.starts_with(['#', '@', ';', '[']) {
            continue;
        }
        let Some((kind, location)) = text.split_once(['=', ':', '\t']) else {
            return Err(place
                .error("this is neither a folder nor a resources.cfg")
                .help("a line of one reads: FileSystem=path"));
        };
        let location = location.trim_start_matches(['=', ' ', '\t']).trim_matches('"').replace('\\', "/");
        let folder = path.parent().unwrap_or(Path::new("")).join(location);
        match (kind.trim().eq_ignore_ascii_case("FileSystem"), folder.is_dir()) {
            (true, true) => folders.push(folder),
            (true, false) => note(&mut problems, place.warning(format!("there is no folder \"{}\"", folder.display()))),
            (false, _) => note(
                &mut problems,
                place.warning("only FileSystem locations are read").help("unpack the archive, and list its folder"),
            ),
        }
    }
    Ok((folders, problems))
}
