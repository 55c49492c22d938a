//! `framewright shader`.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use framewright::Stages;
use framewright_effects::Watch;
use framewright_shader::nodes::Composer;

use crate::arguments::Shader;
use crate::output::Staged;
use crate::{chain, console};

pub fn run(arguments: &Shader) -> Result<()> {
    let catalogue = chain::catalogue(&arguments.resources, &Watch::default())?;
    let composer = catalogue.composer();
    if !arguments.list && arguments.bundle.is_none() {
        let stages = arguments.names.iter().flat_map(|name| name.split('+'));
        let texts = stages.map(|name| Ok(composer.load(name)?.glsl().to_owned())).collect::<Result<Vec<_>>>()?;
        return console::print(&texts.join("\n"));
    }

    let names = arguments.names.iter().map(|pattern| Composer::combinations(pattern));
    let names = names.collect::<Result<Vec<_>, _>>()?.concat();
    for stage in names.iter().flat_map(|name| name.split('+')).collect::<BTreeSet<_>>() {
        // A list compiles nothing, but it names only files that exist. Loading says which one does not.
        if !Stages::PROGRAM.iter().any(|kind| composer.source_for(kind, stage).is_ok()) {
            composer.load(stage)?;
        }
    }
    if let Some(path) = &arguments.bundle {
        Staged::check(path)?;
        for name in &names {
            composer.program(name).with_context(|| format!("cannot build {name}"))?;
        }
        let mut staged = Staged::default();
        staged.write(path, &composer.bundle().to_bytes())?;
        staged.commit()?;
    }
    console::print(&names.iter().filter(|_| arguments.list).flat_map(|name| [name, "\n"]).collect::<String>())
}
