//! The script language, from text to a tree in which imports, inheritance and variables are all worked out.

mod inherit;
mod lexer;
mod parser;
mod tree;
mod variables;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use framewright::Severity;
use framewright_assets::Folders;
pub(crate) use inherit::matches_wildcard;
use rustc_hash::FxHashMap;
use tree::Variables;
pub(crate) use tree::{Node, Object, Property};

use crate::folders::{find_beside, identity, read_script};
use crate::limits::{MAX_EXPANDED_WORDS, MAX_IMPORT_DEPTH};
use crate::problem::{Name, Place, Problem, Result, ScriptFile};
use crate::problems::note;

/// How many more words one step may add to a script.
pub(crate) struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(MAX_EXPANDED_WORDS)
    }
}

impl Budget {
    pub fn spend(&mut self, words: usize, place: &Place) -> Result<()> {
        let left = self.0.checked_sub(words);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or_else(|| {
            let what = "inheritance, variables, shared parameters and animations";
            place.error(format!("{what} add more than {MAX_EXPANDED_WORDS} words to this script"))
        })
    }
}

/// A script whose objects have taken in their parents.
#[derive(Default)]
struct Inherited {
    objects: Vec<Object>,
    /// What an import of it offers: its own objects, and those that it imports.
    offered: inherit::Offered,
    variables: Variables,
    problems: Vec<Problem>,
}

/// Reads scripts, and each imported one only once.
pub(crate) struct Reader<'a> {
    folders: &'a Folders,
    /// By identity, since imports can spell one path in endless ways.
    imported: FxHashMap<PathBuf, Rc<Inherited>>,
    /// The path of each script that is being read, and its identity.
    open: Vec<(PathBuf, PathBuf)>,
    /// The paths of all imports, also of those that could not be read.
    pub files: Vec<PathBuf>,
}

impl<'a> Reader<'a> {
    pub fn new(folders: &'a Folders) -> Self {
        Self { folders, imported: FxHashMap::default(), open: Vec::new(), files: Vec::new() }
    }

    /// The objects that a script defines, each with its own problems, and the problems that belong to none of them.
    pub fn read(&mut self, path: &Path, text: String) -> (Vec<Object>, Vec<Problem>) {
        let Inherited { mut objects, variables, problems, .. } = self.inherit(path, text);
        objects.retain(|object| !object.is_abstract || !object.problems.is_empty());
        let mut budget = Budget::default();
        for object in objects.iter_mut().filter(|object| !object.is_abstract) {
            variables::substitute(object, &variables, &mut budget);
        }
        (objects, problems)
    }

    fn inherit(&mut self, path: &Path, text: String) -> Inherited {
        let file = ScriptFile::new(path, text);
        let parser::Parsed { objects, imports, variables, problems } = parser::parse(&file);
        let mut script = Inherited { variables, problems, ..Inherited::default() };
        self.open.push((path.to_owned(), identity(path)));
        let mut failed_import = None;
        for (what, from) in imports {
            if let Err(problem) = self.import(&what, &from, &mut script) {
                failed_import.get_or_insert(problem.clone());
                note(&mut script.problems, problem);
            }
        }
        self.open.pop();
        script.objects = inherit::resolve(objects, &mut script.offered, failed_import.as_ref());
        script
    }

    fn import(&mut self, what: &Name, from: &Name, script: &mut Inherited) -> Result<()> {
        let path = find_beside(self.folders, from, self.open.last().map(|(path, _)| &**path), "script")?;
        let file = identity(&path);
        if self.open.iter().any(|(_, open)| *open == file) {
            return Err(from.place.error(format!("\"{from}\" imports itself, directly or through other scripts")));
        }
        if self.open.len() > MAX_IMPORT_DEPTH {
            return Err(from.place.error(format!("imports are nested more than {MAX_IMPORT_DEPTH} deep")));
        }
        if !self.imported.contains_key(&file) {
            self.files.push(path.clone());
            let inherited = self.inherit(&path, read_script(&path, &from.place)?);
            self.imported.insert(file.clone(), Rc::new(inherited));
        }
        let source = &self.imported[&file];
        let offered = &source.offered.0;
        if what.is("*") {
            offered.values().flatten().for_each(|object| script.offered.add(object));
        } else {
            let unknown = || what.unknown(Severity::Absent, "definition", offered.keys().map(|name| &**name));
            offered.get(&what.text).ok_or_else(unknown)?.iter().for_each(|object| script.offered.add(object));
        }
        for (name, value) in &source.variables {
            script.variables.entry(name.clone()).or_insert_with(|| value.clone());
        }
        source.problems.iter().find(|problem| problem.severity() == Severity::Error).cloned().map_or(Ok(()), Err)
    }
}
