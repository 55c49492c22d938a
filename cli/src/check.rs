//! `framewright check`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use framewright::Severity;
use framewright_compositor::{Library, Strictness};

use crate::arguments::Check;
use crate::console;

pub fn run(arguments: &Check) -> Result<()> {
    let mut beside = Vec::new();
    for path in &arguments.paths {
        let metadata = path.metadata().with_context(|| format!("cannot read \"{}\"", path.display()))?;
        if metadata.is_file() {
            beside.push(path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")).to_owned());
        }
    }
    // A script's neighbours hold what it names, so they are loaded too, but last.
    let locations: Vec<&PathBuf> = (arguments.paths.iter().filter(|path| Library::is_location(path)))
        .chain(&arguments.resources.folders)
        .chain(&beside)
        .collect();
    let mut library = Library::new();
    library.add_sample_logics().load(locations)?;

    let strictness = if arguments.syntax_only { Strictness::SyntaxOnly } else { Strictness::Full };
    let problems = library.check_paths(strictness, &arguments.paths);
    let mut errors = 0;
    for problem in &problems {
        let is_error = problem.severity() > Severity::Warning;
        errors += usize::from(is_error);
        console::tell(if is_error { "error" } else { "warning" }, format_args!("{problem}\n"));
    }
    let summary = format!("{}, {}", counted(errors, "error"), counted(problems.len() - errors, "warning"));
    ensure!(errors == 0, "the check found {summary}");
    console::print(&format!("{summary}\n"))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
