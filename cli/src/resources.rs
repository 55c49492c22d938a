//! What the words after `-e` can name.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use framewright::{Effect, Error};
use framewright_effects::Effects;
use framewright_shader::Compiler;

use crate::arguments::Folders;
use crate::console;

/// The built-in effects, and the files in the `-r` folders.
pub struct Resources {
    pub effects: Effects,
    /// Each `.frag` file's name and path, in the order of the folders. No name comes twice.
    shaders: Vec<(String, PathBuf)>,
}

impl Resources {
    pub fn new(Folders { folders }: &Folders) -> Result<Self> {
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
        let compiler = folders.iter().fold(Compiler::new(), Compiler::include_dir);
        Ok(Self { effects: Effects::with_compiler(compiler)?, shaders })
    }

    /// The words that name a built-in effect or a file in the folders.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let built_ins = self.effects.built_ins().iter().map(|built_in| built_in.name);
        built_ins.chain(self.shaders.iter().map(|(name, _)| name.as_str()))
    }

    /// The one place where a word becomes an effect.
    pub fn effect(&self, word: &str) -> Result<Box<dyn Effect>> {
        let path = Path::new(word);
        if self.effects.built_ins().iter().any(|built_in| built_in.name == word) {
            Ok(self.effects.create(word)?)
        } else if is_shader(path) {
            let effect = self.effects.load(self.shader_path(word).filter(|_| !path.exists()).unwrap_or(path))?;
            effect.warnings().iter().for_each(|warning| console::tell("warning", warning));
            Ok(effect.into())
        } else if path.is_file() && path.extension().is_some() {
            bail!("\"{word}\" is no effect: a shader's name must end in .frag")
        } else {
            Err(Error::unknown_name("effect", word, self.names()).into())
        }
    }

    /// Where the folders have the `.frag` file `name`.
    pub fn shader_path(&self, name: &str) -> Option<&Path> {
        self.shaders.iter().find(|(known, _)| known == name).map(|(_, path)| path.as_path())
    }
}

fn is_shader(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("frag"))
}

fn shaders_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| is_shader(path));
    paths.sort();
    Ok(paths)
}
