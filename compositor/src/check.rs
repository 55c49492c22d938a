//! Finds every problem in a library, with no GPU.

use std::path::{Path, PathBuf};

use framewright::Stages;
use rustc_hash::FxHashSet;

use crate::contents::{Entry, Table};
use crate::folders::{Location, identity, read_config, script_rank};
use crate::library::Library;
use crate::link::nodes::is_node;
use crate::model::{Code, ProgramDef};
use crate::problem::{Name, Place, Problem, Severity};
use crate::problems::Problems;

/// What counts as an error in [`Library::check`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strictness {
    /// All that would stop a chain. What Framewright lacks is a warning unless a checked compositor needs it.
    #[default]
    Full,
    /// Only what is wrong in itself. What is absent or unsupported is a warning.
    SyntaxOnly,
}

/// Picks the scripts and shaders to check. What is built in Rust has no path.
type Selection<'a> = &'a dyn Fn(Option<&Path>) -> bool;

fn stage_of(shader: &Path) -> Option<Stages> {
    match shader.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "vert" => Some(Stages::VERTEX),
        "frag" => Some(Stages::FRAGMENT),
        "comp" => Some(Stages::COMPUTE),
        _ => None,
    }
}

fn selected<'t, T>(table: &'t Table<T>, name: fn(&T) -> &Name, is_wanted: Selection<'_>) -> Vec<&'t Entry<T>> {
    table.0.values().filter(|entry| is_wanted(name(&entry.value).place.path())).collect()
}

impl Library {
    /// Compiles and links every definition. Gives each problem once, in the order of their places.
    pub fn check(&self, strictness: Strictness) -> Vec<Problem> {
        judged(self.problems_in(&|_| true), strictness)
    }

    /// Like [`check`](Self::check), for what is in `paths` and all that it uses. Each is a location that was
    /// [loaded](Self::load), or a shader. A shader is compiled as the programs that name it do; if none does, its
    /// extension gives its stage: `.vert`, `.frag` or `.comp`. A shader node is compiled in a skeleton that takes it.
    #[doc(hidden)]
    pub fn check_paths(&self, strictness: Strictness, paths: &[impl AsRef<Path>]) -> Vec<Problem> {
        let sources: FxHashSet<_> = self.sources().iter().map(|path| identity(path)).collect();
        let is_loose = |file: &Path| !sources.contains(&identity(file));
        let (mut files, mut problems) = (Vec::new(), Vec::new());
        for path in paths.iter().map(AsRef::as_ref) {
            let folders = match Location::of(path) {
                Some(Location::Folder) => vec![path.to_owned()],
                Some(Location::Config) => read_config(path).map(|(folders, _)| folders).unwrap_or_default(),
                None if stage_of(path).is_none() && is_loose(path) && !is_node(path) => {
                    let message = format!("\"{}\" is no script, and no program names it as its source", path.display());
                    problems
                        .push(Place::default().error(message).help("a shader by itself ends in .vert, .frag or .comp"));
                    continue;
                }
                Some(Location::Script) | None => Vec::new(),
            };
            let found = folders.iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
            let visible = found.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            files.extend(visible.map(|entry| entry.path()).chain([path.to_owned()]).filter(|file| !file.is_dir()));
        }
        let wanted: FxHashSet<_> = files.iter().map(|file| identity(file)).collect();
        problems.append(&mut self.problems_in(&|path| path.is_some_and(|path| wanted.contains(&identity(path)))));
        problems.extend(files.iter().filter(|file| script_rank(file).is_some()).filter_map(|file| self.hidden(file)));

        let mut linker = self.linker();
        for (file, stage) in files.iter().filter_map(|file| Some((file, stage_of(file).filter(|_| is_loose(file))?))) {
            linker.check_shader(file, stage);
        }
        files.iter().filter(|file| is_loose(file) && is_node(file)).for_each(|file| linker.check_node(file));
        problems.extend(linker.problems.into_vec());
        judged(problems, strictness)
    }

    /// A warning, if `script` was not read because an earlier folder has one of its name.
    fn hidden(&self, script: &Path) -> Option<Problem> {
        let first = self.contents.folders.find(&script.file_name()?.to_str()?.into(), "script").ok()?;
        let was_read = first == script || self.scripts.iter().any(|(read, _)| identity(read) == identity(script));
        let message = format!("\"{}\" is passed over, since \"{}\" comes first", script.display(), first.display());
        (!was_read).then(|| Place::default().warning(message))
    }

    /// The shader files that its programs name.
    #[doc(hidden)]
    pub fn sources(&self) -> Vec<PathBuf> {
        self.contents.programs.0.values().filter_map(|entry| self.source_of(&entry.value)).collect()
    }

    fn source_of(&self, program: &ProgramDef) -> Option<PathBuf> {
        let Code::File(file) = &program.code else { return None };
        self.contents.folders.find_beside(file, file.place.path(), "shader").ok()
    }

    fn problems_in(&self, is_wanted: Selection<'_>) -> Vec<Problem> {
        let mut linker = self.linker();
        for Entry { value: program, problems } in self.contents.programs.0.values() {
            if is_wanted(program.name.place.path())
                || self.source_of(program).is_some_and(|path| is_wanted(Some(&path)))
            {
                linker.problems.extend(problems.iter().cloned());
                linker.check_program(program);
            }
        }
        for entry in selected(&self.contents.materials, |material| &material.name, is_wanted) {
            linker.problems.extend(entry.problems.iter().cloned());
            linker.check_material(&entry.value);
        }
        // Scripts hold many materials that only Ogre's own scene would draw.
        let soften =
            |problem: Problem| if problem.severity() == Severity::Unsupported { problem.softened() } else { problem };
        let mut problems: Vec<_> = std::mem::take(&mut linker.problems).into_vec().into_iter().map(soften).collect();
        for entry in selected(&self.contents.compositors, |compositor| &compositor.name, is_wanted) {
            linker.problems.extend(entry.problems.iter().cloned());
            linker.techniques(&entry.value);
        }
        problems.extend(linker.problems.into_vec());
        let scripts = self.scripts.iter().filter(|(script, _)| is_wanted(Some(script)));
        problems.extend(scripts.flat_map(|(_, problems)| problems.iter().cloned()));
        problems
    }
}

fn judged(problems: Vec<Problem>, strictness: Strictness) -> Vec<Problem> {
    let is_forgiven = |problem: &Problem| strictness == Strictness::SyntaxOnly && problem.severity() < Severity::Error;
    let mut judged = Problems::default();
    judged.extend(problems.into_iter().map(|problem| if is_forgiven(&problem) { problem.softened() } else { problem }));
    judged.into_vec()
}
