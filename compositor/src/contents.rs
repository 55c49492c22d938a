//! What a library holds, by name.

use std::collections::hash_map;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use framewright::{PersistentTexture, Severity};
use framewright_assets::Folders;
use rustc_hash::FxHashMap;

use crate::hooks::{CustomPass, Listener};
use crate::model::{Compositor, Material, ProgramDef};
use crate::problem::{Name, Problem, Result};
use crate::problems::note;

pub(crate) type Logic = Arc<dyn Fn() -> Box<dyn Listener> + Send + Sync>;
pub(crate) type CustomFactory = Arc<dyn Fn() -> Box<dyn CustomPass> + Send + Sync>;

#[derive(Default)]
pub(crate) struct Contents {
    pub folders: Folders,
    pub compositors: Table<Compositor>,
    pub materials: Table<Material>,
    pub programs: Table<ProgramDef>,
    pub textures: FxHashMap<Arc<str>, PersistentTexture>,
    pub logics: FxHashMap<Arc<str>, Logic>,
    pub custom_passes: FxHashMap<Arc<str>, CustomFactory>,
}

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
        const MAX_COMPARED: usize = 200_000;
        let suggests = self.1.fetch_add(self.0.len(), Ordering::Relaxed) < MAX_COMPARED;
        name.unknown(Severity::Absent, what, self.names().take_while(|_| suggests))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|name| &**name)
    }

    /// What is built in Rust replaces any definition of its name.
    pub fn add(&mut self, name: Name, value: T) {
        self.0.insert(name.text, Entry { value, problems: Vec::new() });
    }

    /// In scripts, the first definition of a name counts.
    pub fn load(&mut self, name: Name, value: T, problems: Vec<Problem>, others: &mut Vec<Problem>) {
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
