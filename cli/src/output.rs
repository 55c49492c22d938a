//! Output files that appear whole, and only once the run has succeeded.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::{NamedTempFile, TempPath};

/// Files that are written but not yet in place. Dropping it removes them.
#[derive(Default)]
pub struct Staged(Vec<(TempPath, PathBuf)>);

impl Staged {
    /// Fails as [`write`](Self::write) would, and changes nothing.
    pub fn check(path: &Path) -> Result<()> {
        draft(path).map(drop).with_context(|| cannot_write(path))
    }

    pub fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.create(path)?.write_all(bytes).with_context(|| cannot_write(path))
    }

    /// A file to write bit by bit.
    pub fn create(&mut self, path: &Path) -> Result<File> {
        let mut create = || -> Result<File> {
            let Some((file, destination)) = draft(path)? else { return Ok(File::create(path)?) };
            let (file, draft) = file.into_parts();
            self.0.push((draft, destination));
            Ok(file)
        };
        create().with_context(|| cannot_write(path))
    }

    /// Puts every file in its place.
    pub fn commit(self) -> Result<()> {
        self.0.into_iter().try_for_each(|(draft, path)| {
            draft.persist(&path).map_err(|failure| failure.error).with_context(|| cannot_write(&path))
        })
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write \"{}\"", path.display())
}

/// A temporary file, and the file that it is to replace. `None` for a pipe or a device, which is written in place.
fn draft(path: &Path) -> Result<Option<(NamedTempFile, PathBuf)>> {
    let (destination, permissions) = match path.metadata() {
        Ok(existing) if existing.is_dir() => bail!("it is a folder"),
        Ok(existing) if !existing.is_file() => return Ok(None),
        Ok(existing) => {
            // A rename would go through a read-only file, and would replace a link and not what it points to.
            File::options().append(true).open(path)?;
            (path.canonicalize()?, Some(existing.permissions()))
        }
        Err(error) if error.kind() == ErrorKind::NotFound => (std::path::absolute(path)?, None),
        Err(error) => return Err(error.into()),
    };
    let folder = destination.parent().filter(|folder| folder.is_dir()).context("its folder does not exist")?;
    // `create_new` gives the permissions of an ordinary file, where `tempfile` would keep others out.
    let file = tempfile::Builder::new().prefix(".framewright-").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    Ok(Some((file, destination)))
}
