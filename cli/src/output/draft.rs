//! The hidden files that outputs are written to first.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A signal unwinds nothing, so its handler needs the list.
static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Every draft that exists. While this is held, none comes or goes, and a signal waits.
pub fn all() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping it removes the file, unless that has been renamed.
pub struct Draft(PathBuf);

impl Draft {
    pub fn create(folder: &Path) -> io::Result<(Self, File)> {
        let mut drafts = all();
        // `create_new` gives the permissions of an ordinary file, where `tempfile` would keep others out.
        let file = tempfile::Builder::new().prefix(".framewright-").make_in(folder, |path| File::create_new(path))?;
        let (file, path) = file.keep()?;
        drafts.insert(path.clone());
        Ok((Self(path), file))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = all();
        let _ = fs::remove_file(&self.0);
        drafts.remove(&self.0);
    }
}
